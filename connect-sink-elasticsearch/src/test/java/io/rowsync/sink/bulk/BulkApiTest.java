package io.rowsync.sink.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.sink.Samples;
import io.rowsync.sink.write.Write;
import java.util.Map;
import org.junit.jupiter.api.Test;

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
}
