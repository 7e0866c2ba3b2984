package io.rowsync.source;

import static java.util.Objects.requireNonNull;

import io.rowsync.engine.sync.Definition;
import io.rowsync.engine.sync.DocumentMetrics;
import io.rowsync.plugin.JmxMetrics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** The MBean of one table or document. It adds up the parts that run on this worker. */
final class DocumentBean {
  private static final Map<Map<String, String>, DocumentBean> BY_TAGS = new HashMap<>();
  private static final Set<String> TRUE_OF_ALL = Set.of("first-load-done", "ledger-loaded");
  private static final Set<String> TRUE_OF_ANY = Set.of("failing", "full-walks");

  private final JmxMetrics jmx;

  /** A restarted task can start before the old one has stopped, and then takes its place here. */
  private final Map<String, Map<String, LongSupplier>> parts = new ConcurrentHashMap<>();

  private DocumentBean(Map<String, String> tags) {
    jmx = new JmxMetrics("source", tags);
  }

  static synchronized AutoCloseable publish(
      String connector, Definition definition, DocumentMetrics metrics) {
    Map<String, String> tags = Map.of("connector", connector, "document", definition.name());
    DocumentBean bean = BY_TAGS.computeIfAbsent(tags, DocumentBean::new);
    Map<String, LongSupplier> gauges = new HashMap<>();
    Map<String, String> descriptions = new LinkedHashMap<>();
    metrics.publish(
        (name, description, value) -> {
          gauges.put(name, value);
          descriptions.put(name, description);
        });
    if (bean.parts.put(definition.label(), gauges) == null && bean.parts.size() == 1) {
      descriptions.forEach((name, text) -> bean.jmx.gauge(name, text, () -> bean.read(name)));
    }
    return () -> withdraw(tags, bean, definition.label(), gauges);
  }

  private static synchronized void withdraw(
      Map<String, String> tags, DocumentBean bean, String part, Map<String, LongSupplier> gauges) {
    if (bean.parts.remove(part, gauges) && bean.parts.isEmpty()) {
      BY_TAGS.remove(tags);
      bean.jmx.close();
    }
  }

  private long read(String name) {
    LongSummaryStatistics all =
        parts.values().stream()
            .mapToLong(gauges -> requireNonNull(gauges.get(name)).getAsLong())
            .summaryStatistics();
    if (all.getCount() == 0) {
      return -1;
    }
    if (TRUE_OF_ALL.contains(name) || all.getMin() < 0) {
      return all.getMin();
    }
    return name.endsWith("-ms") || TRUE_OF_ANY.contains(name) ? all.getMax() : all.getSum();
  }
}
