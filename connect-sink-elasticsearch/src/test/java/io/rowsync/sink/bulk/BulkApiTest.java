package io.rowsync.sink.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.sink.Samples;
import io.rowsync.sink.write.Write;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BulkApiTest {
  @Test
  void aConflictIsFinalOnlyForAVersionedWrite() {
    Write versioned =
        Samples.translator().translate(Samples.versioned(1, Samples.record("1", Map.of())));
    Write upsert =
        Samples.translator("write.method", "upsert").translate(Samples.record("1", Map.of()));

    assertThat(BulkApi.verdict(versioned, 409, MissingNode.getInstance())).isEqualTo(Verdict.OK);
    assertThat(BulkApi.verdict(upsert, 409, MissingNode.getInstance())).isEqualTo(Verdict.RETRY);
    assertThat(BulkApi.verdict(versioned, 404, MissingNode.getInstance())).isEqualTo(Verdict.RETRY);
  }

  @ParameterizedTest
  @CsvSource({
    ", OK",
    "index_not_found_exception, OK",
    "shard_not_found_exception, RETRY",
    "index_shard_closed_exception, RETRY"
  })
  void aDeleteIsDoneOnlyIfTheDocumentOrTheIndexIsGone(String type, Verdict expected) {
    Write delete = Samples.translator().translate(Samples.record("1", null));
    JsonNode error =
        type == null ? MissingNode.getInstance() : Reply.JSON.createObjectNode().put("type", type);

    assertThat(BulkApi.verdict(delete, 404, error)).isEqualTo(expected);
  }
}
