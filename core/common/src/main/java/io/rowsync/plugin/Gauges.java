package io.rowsync.plugin;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongSupplier;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ReflectionException;

/** An MBean of read-only numbers. */
final class Gauges implements DynamicMBean {
  private final Map<String, Gauge> gauges = new ConcurrentSkipListMap<>();

  private record Gauge(MBeanAttributeInfo info, LongSupplier value) {}

  void add(String name, String description, LongSupplier value) {
    gauges.put(
        name,
        new Gauge(new MBeanAttributeInfo(name, "long", description, true, false, false), value));
  }

  @Override
  public Object getAttribute(String name) throws AttributeNotFoundException {
    Gauge gauge = gauges.get(name);
    if (gauge == null) {
      throw new AttributeNotFoundException(name);
    }
    return gauge.value().getAsLong();
  }

  @Override
  public AttributeList getAttributes(String[] names) {
    AttributeList attributes = new AttributeList();
    for (String name : names) {
      Gauge gauge = gauges.get(name);
      if (gauge != null) {
        attributes.add(new Attribute(name, gauge.value().getAsLong()));
      }
    }
    return attributes;
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    MBeanAttributeInfo[] attributes =
        gauges.values().stream().map(Gauge::info).toArray(MBeanAttributeInfo[]::new);
    return new MBeanInfo(getClass().getName(), "Rowsync metrics", attributes, null, null, null);
  }

  @Override
  public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
    throw new AttributeNotFoundException(attribute.getName() + " is read-only");
  }

  @Override
  public AttributeList setAttributes(AttributeList attributes) {
    return new AttributeList();
  }

  @Override
  public Object invoke(String action, Object[] arguments, String[] signature)
      throws ReflectionException {
    throw new ReflectionException(new NoSuchMethodException(action));
  }
}
