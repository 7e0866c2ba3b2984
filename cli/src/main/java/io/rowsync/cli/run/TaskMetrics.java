package io.rowsync.cli.run;

import java.lang.management.ManagementFactory;
import java.util.List;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** The metrics of one connector's tasks, which run in this process. */
record TaskMetrics(String connector) {
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  long ofTask(String task, String pattern, String metric) throws JMException {
    for (ObjectName name : beans(pattern)) {
      if (has(name, "task", task)) {
        return read(name, metric);
      }
    }
    throw new JMException("There is no " + pattern + " for " + connector);
  }

  long sum(String pattern, String metric) throws JMException {
    long sum = 0;
    for (ObjectName name : beans(pattern)) {
      sum += read(name, metric);
    }
    return sum;
  }

  private List<ObjectName> beans(String pattern) throws JMException {
    return SERVER.queryNames(new ObjectName(pattern), null).stream()
        .filter(name -> has(name, "connector", connector))
        .toList();
  }

  private static long read(ObjectName name, String metric) throws JMException {
    return ((Number) SERVER.getAttribute(name, metric)).longValue();
  }

  private static boolean has(ObjectName name, String key, String value) {
    String actual = name.getKeyProperty(key);
    return value.equals(actual) || ObjectName.quote(value).equals(actual);
  }
}
