package io.rowsync.sink.bulk;

import static io.rowsync.sink.Samples.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.json.Json;
import io.rowsync.record.RoutedId;
import io.rowsync.sink.Samples;
import io.rowsync.sink.write.Write;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BulkBodyTest {
  @Test
  void writesTheBulkLines() {
    var insert = Samples.translator();
    var upsert = Samples.translator("write.method", "Upsert", "index", "all-${topic}");

    String body =
        body(
            insert.translate(
                Samples.versioned(7, record("1", Samples.document("n=n", "{\n\"n\":1.50}")))),
            insert.translate(Samples.versioned(8, record(RoutedId.of("a\"\n語", "p"), null))),
            upsert.translate(Samples.versioned(9, record(Map.of("pk", 3L), "{\"n\":2}"))),
            Samples.translator("key.ignore", "true").translate(record(null, Map.of())));

    assertThat(body)
        .isEqualTo(
            """
            {"index":{"_id":"1","version_type":"external_gte","version":7}}
            { "n":1.50}
            {"delete":{"_id":"a\\"\\n語","routing":"p","version_type":"external_gte","version":8}}
            {"update":{"retry_on_conflict":3,"_id":"3","_index":"all-items"}}
            {"doc_as_upsert":true,"doc":{"n":2}}
            {"index":{"_id":"Items+0+5"}}
            {}
            """);
  }

  @Property(seed = "1", tries = 300)
  void anyIdAndRoutingStayText(@ForAll String id, @ForAll String routing) {
    String fitting = "x" + id.substring(0, Math.min(id.length(), 100));

    String body = body(Samples.translator().translate(record(RoutedId.of(fitting, routing), null)));

    assertThat(body).containsOnlyOnce("\n");
    assertThat(Json.parse(body.getBytes(UTF_8)))
        .isEqualTo(Map.of("delete", Map.of("_id", fitting, "routing", routing)));
  }

  private static String body(Write... writes) {
    return UTF_8.decode(BulkBody.of("items", Map.of(), List.of(writes))).toString();
  }
}
