package io.rowsync.bench.rig;

import io.rowsync.connect.ServerException;
import io.rowsync.stack.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import javax.management.AttributeNotFoundException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;

/** The MBeans of one Rowsync source, one for each document. */
final class SourceMetrics implements AutoCloseable {
  private final JMXConnector jmx;
  private final String pattern;

  SourceMetrics(Worker worker, String connector) {
    jmx = worker.jmx();
    pattern = "io.rowsync:type=source,connector=" + connector + ",*";
  }

  boolean isEmpty() {
    return names().isEmpty();
  }

  long sum(String attribute) {
    long sum = 0;
    for (ObjectName name : names()) {
      try {
        sum += ((Number) jmx.getMBeanServerConnection().getAttribute(name, attribute)).longValue();
      } catch (AttributeNotFoundException | InstanceNotFoundException e) {
        // The task is starting or stopping.
        return 0;
      } catch (IOException | JMException e) {
        throw new ServerException("Could not read " + attribute + " of " + name, e);
      }
    }
    return sum;
  }

  private Set<ObjectName> names() {
    try {
      return jmx.getMBeanServerConnection().queryNames(new ObjectName(pattern), null);
    } catch (IOException | JMException e) {
      throw new ServerException("Could not list " + pattern, e);
    }
  }

  @Override
  public void close() {
    try {
      jmx.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
