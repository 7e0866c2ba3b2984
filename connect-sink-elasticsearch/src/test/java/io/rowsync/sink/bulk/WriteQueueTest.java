package io.rowsync.sink.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.json.Json;
import io.rowsync.record.RoutedId;
import io.rowsync.sink.Samples;
import io.rowsync.sink.bulk.WriteQueue.Claim;
import io.rowsync.sink.write.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Random schedules of senders, retries and rebalances, against applying each record in turn. */
class WriteQueueTest {
  private static final int PARTITIONS = 3;

  enum Mode {
    VERSIONED,
    UNVERSIONED,
    UPSERT
  }

  /** What Elasticsearch does with a write, for documents of scalars. */
  private static final class Index {
    final Map<String, Map<Object, Object>> documents = new HashMap<>();
    final Map<String, Long> versions = new HashMap<>();

    void apply(Write write) {
      String key = write.id() + "/" + write.routing();
      if (write.version() < versions.getOrDefault(key, Write.UNVERSIONED)) {
        return;
      }
      versions.put(key, write.version());
      if (write.action() != Write.Action.UPSERT) {
        documents.remove(key);
      }
      if (write.json() != null) {
        documents
            .computeIfAbsent(key, k -> new HashMap<>())
            .putAll((Map<?, ?>) Json.parse(write.json()));
      }
    }
  }

  @Property(seed = "1", tries = 300)
  void theIndexEndsAsIfEachRecordWereWrittenInTurn(@ForAll long seed, @ForAll Mode mode)
      throws InterruptedException {
    var random = new Random(seed);
    List<List<Write>> log = log(random, mode);
    var queue = new WriteQueue(1000, 1 << 30, new SinkMetrics());
    var index = new Index();
    var underWay = new ArrayList<Claim>();
    int[] position = new int[PARTITIONS];
    int rebalances = 3;

    while (queue.records() > 0
        || IntStream.range(0, PARTITIONS).anyMatch(p -> position[p] < log.get(p).size())) {
      int p = random.nextInt(PARTITIONS);
      int step = random.nextInt(20);
      if (step < 8) {
        int end = Math.min(log.get(p).size(), position[p] + random.nextInt(6));
        queue.add(log.get(p).subList(position[p], end));
        position[p] = end;
      } else if (step < 12 && queue.hasReady()) {
        underWay.addAll(queue.take(1 + random.nextInt(4), 1 << 20));
        assertThat(underWay).extracting(claim -> claim.write().id()).doesNotHaveDuplicates();
      } else if (step < 19 && !underWay.isEmpty()) {
        Claim claim = underWay.get(random.nextInt(underWay.size()));
        index.apply(claim.write());
        // Otherwise the answer is lost, and the write is sent again.
        if (random.nextInt(4) > 0) {
          queue.finish(List.of(claim));
        }
        underWay.retainAll(queue.unsettled(underWay));
      } else if (step == 19 && rebalances-- > 0) {
        var partition = new TopicPartition("Items", p);
        position[p] =
            queue.firstUnfinishedOffsets().getOrDefault(partition, (long) position[p]).intValue();
        queue.revoke(Set.of(partition), Duration.ZERO);
      }
    }

    var expected = new Index();
    log.forEach(writes -> writes.forEach(expected::apply));
    assertThat(index.documents).isEqualTo(expected.documents);
    assertThat(queue.bytes()).isZero();
    assertThat(queue.firstUnfinishedOffsets()).isEmpty();
  }

  private static List<List<Write>> log(Random random, Mode mode) {
    var translator = Samples.translator("write.method", mode == Mode.UPSERT ? "upsert" : "insert");
    List<List<Write>> log = Stream.<List<Write>>generate(ArrayList::new).limit(PARTITIONS).toList();
    for (int n = 0; n < 80; n++) {
      int id = random.nextInt(9);
      String field = random.nextBoolean() ? "a" : "b";
      Object key = random.nextInt(5) == 0 ? RoutedId.of("" + id, "r") : "" + id;
      Object value =
          random.nextInt(5) == 0
              ? null
              : Samples.document(field + "=l", "{\"" + field + "\":" + n + "}");
      List<Write> partition = log.get(id % PARTITIONS);
      var record = Samples.record(id % PARTITIONS, partition.size(), key, value);
      long version = 100L * n + (random.nextInt(5) == 0 ? n : 1000);
      partition.add(
          translator.translate(
              mode == Mode.UNVERSIONED ? record : Samples.versioned(version, record)));
    }
    return log;
  }

  @Test
  void aHotIdIsOneWriteThatHoldsTheFirstOffsetUntilItsRejectionIsReported() throws Exception {
    var translator = Samples.translator();
    var queue = new WriteQueue(10, 1 << 20, new SinkMetrics());
    queue.add(
        IntStream.range(7, 1000)
            .mapToObj(n -> translator.translate(Samples.record(0, n, "1", Map.of("n", n))))
            .toList());

    List<Claim> claims = queue.take(100, 1 << 20);
    queue.reject(claims.get(0), "no");

    assertThat(claims)
        .singleElement()
        .satisfies(claim -> assertThat(claim.write().json()).asString().isEqualTo("{\"n\":999}"));
    assertThat(queue.firstUnfinishedOffsets().values()).containsExactly(7L);
    queue.reported(queue.rejections().get(0));
    assertThat(queue.firstUnfinishedOffsets()).isEmpty();
  }

  @Test
  void upsertsOfObjectsAreNotCollapsed() {
    var translator = Samples.translator("write.method", "upsert");
    var queue = new WriteQueue(2, 1 << 20, new SinkMetrics());

    queue.add(
        Stream.of("{\"j\":{\"a\":1}}", "{\"j\":{\"b\":1}}")
            .map(json -> translator.translate(Samples.record("1", Samples.document("j=j", json))))
            .toList());

    assertThat(queue.records()).isEqualTo(2);
    assertThat(queue.awaitRoom(Duration.ZERO)).isFalse();
  }
}
