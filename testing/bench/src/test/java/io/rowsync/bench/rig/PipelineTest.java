package io.rowsync.bench.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class PipelineTest {
  @Test
  void anOverrideReachesOnlyTheConnectorThatItNames() {
    Pipeline pipeline = RowsyncPipelines.untuned().with(List.of("sink.a.b=c=d"));
    assertThat(pipeline.sink().config()).containsEntry("a.b", "c=d");
    assertThat(pipeline.source().config()).doesNotContainKey("a.b");
  }

  @Test
  void anOverrideWithoutAConnectorIsRefused() {
    assertThatThrownBy(() -> RowsyncPipelines.untuned().with(List.of("batch.size=5")))
        .hasMessageContaining("source.KEY=VALUE");
  }
}
