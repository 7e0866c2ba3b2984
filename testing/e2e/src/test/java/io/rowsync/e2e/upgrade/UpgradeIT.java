package io.rowsync.e2e.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import io.rowsync.e2e.fixture.Topics;
import io.rowsync.e2e.upgrade.Installation.Host;
import io.rowsync.stack.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;

/** This build goes on from what the released one left, which {@link MakeFixtures} has saved. */
class UpgradeIT {
  /** The connector {@code polled} has no sweep, so it alone keeps the deleted product. */
  private static final List<String> DELETED =
      List.of("catalog/4", "reviewed/4", "reviewed/review:3@2", "stock/Berlin:2");

  private static final List<String> WRITTEN =
      List.of("catalog/2", "catalog/5", "product/5", "reviewed/5", "copy/rewritten", "copy/new");

  private static final String[] MARKERS = {"catalog/7", "product/7", "reviewed/7", "copy/marker"};

  @Test
  void aConnectClusterGoesOn(Pipeline pipeline) throws Exception {
    var site = new Installation(pipeline, Host.CONNECT);
    site.startFromFixture();
    site.broker().start();
    var topics = new Topics(site.broker());
    var ends = new HashMap<String, Long>();
    Installation.TOPICS.forEach(topic -> ends.put(topic, topics.written(topic)));
    Map<String, Hit> before = Hit.all(site.search());
    changeBetweenBuilds(site);

    // It finds the connectors in its topics.
    Worker worker = site.startWorker(Project.PLUGIN_JAR);
    ConditionFactory await =
        pipeline
            .await()
            .failFast(
                () -> {
                  Installation.CONNECTORS.forEach(worker.client()::throwIfFailed);
                  return false;
                });
    await.untilAsserted(() -> requireTheChanges(Hit.all(site.search())));
    // What a source doubts is sent once it has read its topics, and so comes before the markers.
    await.until(() -> metric(worker, "ledger-loaded").equals(List.of(1L, 1L, 1L, 1L, 1L)));
    site.execute("UPDATE product SET name = 'Marker' WHERE id = 7");
    site.write("notes", "marker", "Marker");
    await.until(() -> Hit.shows(site.search(), "Marker", MARKERS));

    List<String> changed =
        Stream.of(DELETED, WRITTEN, List.of(MARKERS)).flatMap(List::stream).toList();
    assertThat(sentSince(ends, topics)).containsExactlyInAnyOrderElementsOf(changed);
    assertThat(differences(before, Hit.all(site.search())))
        .containsExactlyInAnyOrderElementsOf(changed);
    assertThat(metric(worker, "full-walks")).as("walks for want of a position").containsOnly(0L);
  }

  @Test
  void aStateFolderGoesOn(Pipeline pipeline) throws Exception {
    var site = new Installation(pipeline, Host.RUN);
    site.startFromFixture();
    Map<String, Hit> before = Hit.all(site.search());
    changeBetweenBuilds(site);

    site.cli().run("run", Installation.CONNECTOR_FILES.toString(), "--once").succeeded();

    Map<String, Hit> after = Hit.all(site.search());
    requireTheChanges(after);
    // With --once every row is compared, also where the sweep is off.
    assertThat(after).doesNotContainKey("product/4");
    assertThat(differences(before, after))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(DELETED, WRITTEN, List.of("product/4")).flatMap(List::stream).toList());
  }

  private static void changeBetweenBuilds(Installation site) {
    site.execute(
        """
        DELETE FROM product WHERE id = 4;
        DELETE FROM review WHERE id = 3;
        DELETE FROM stock WHERE city = 'Berlin' AND product_id = 2;
        UPDATE product SET name = 'Changed' WHERE id = 5
        """);
    site.write("notes", "rewritten", "Changed");
    site.write("notes", "new", "Changed");
  }

  private static void requireTheChanges(Map<String, Hit> hits) {
    assertThat(hits.keySet()).doesNotContainAnyElementsOf(DELETED).containsAll(WRITTEN);
    assertThat(hits.get("catalog/2").source())
        .isEqualTo(Json.parse("{\"name\": \"Lamp\", \"reviews\": []}"));
    assertThat(WRITTEN.stream().skip(1).map(address -> hits.get(address).source().path("name")))
        .allSatisfy(name -> assertThat(name.asText()).isEqualTo("Changed"));
  }

  /** The addresses of the documents that were added, deleted or written again. */
  private static Set<String> differences(Map<String, Hit> before, Map<String, Hit> after) {
    var addresses = new TreeSet<>(before.keySet());
    addresses.addAll(after.keySet());
    addresses.removeIf(
        address -> after.containsKey(address) && after.get(address).equals(before.get(address)));
    return addresses;
  }

  /** The addresses of the records from these offsets on. Each topic has one partition. */
  private static Set<String> sentSince(Map<String, Long> ends, Topics topics) {
    var addresses = new TreeSet<String>();
    ends.forEach(
        (topic, end) ->
            topics.read(topic).stream()
                .filter(record -> record.offset() >= end)
                .map(record -> address(topic, Json.parse(new String(record.key(), UTF_8))))
                .forEach(addresses::add));
    return addresses;
  }

  private static String address(String topic, JsonNode key) {
    String id =
        key.isObject()
            ? key.path("id").asText() + "@" + key.path("routing").asText()
            : key.asText();
    return topic.replace("shop.", "") + "/" + id;
  }

  /** One value for each document of the sources. */
  private static List<Long> metric(Worker worker, String attribute)
      throws IOException, JMException {
    try (var jmx = worker.jmx()) {
      var server = jmx.getMBeanServerConnection();
      var values = new ArrayList<Long>();
      for (ObjectName bean : server.queryNames(new ObjectName("io.rowsync:type=source,*"), null)) {
        values.add(((Number) server.getAttribute(bean, attribute)).longValue());
      }
      return values;
    }
  }
}
