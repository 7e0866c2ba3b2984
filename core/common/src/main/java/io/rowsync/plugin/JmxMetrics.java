package io.rowsync.plugin;

import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * A task's gauges as one MBean, {@code io.rowsync:type=...}. Connect's own plugin metrics would
 * need a 4.1 worker.
 */
public final class JmxMetrics implements AutoCloseable {
  /** A restarted task can start before the old one has stopped; the newer one owns the name. */
  private static final Map<ObjectName, JmxMetrics> OWNERS = new HashMap<>();

  private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
  private final Gauges gauges = new Gauges();
  private final ObjectName name;

  public JmxMetrics(String type, Map<String, String> tags) {
    StringBuilder text = new StringBuilder("io.rowsync:type=").append(type);
    new TreeMap<>(tags).forEach((tag, value) -> text.append(',' + tag + '=' + quote(value)));
    try {
      name = new ObjectName(text.toString());
      synchronized (OWNERS) {
        unregister();
        server.registerMBean(gauges, name);
        OWNERS.put(name, this);
      }
    } catch (JMException e) {
      throw new ConnectException("Cannot register the metrics " + text, e);
    }
  }

  /** Adds an attribute. Any thread may call the supplier. */
  public void gauge(String name, String description, LongSupplier value) {
    gauges.add(name, description, value);
  }

  @Override
  public void close() {
    synchronized (OWNERS) {
      try {
        if (OWNERS.remove(name, this)) {
          unregister();
        }
      } catch (JMException e) {
        throw new ConnectException("Cannot unregister the metrics " + name, e);
      }
    }
  }

  private void unregister() throws JMException {
    if (server.isRegistered(name)) {
      server.unregisterMBean(name);
    }
  }

  private static String quote(String value) {
    return value.matches("[\\w. -]+") ? value : ObjectName.quote(value);
  }
}
