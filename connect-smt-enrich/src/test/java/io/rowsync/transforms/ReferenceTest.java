package io.rowsync.transforms;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.plugin.SettingsReference;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;

class ReferenceTest {
  @Test
  void theManualListsEveryKeyAsItIsDefined() throws IOException {
    for (ConfigDef definition :
        List.of(
            new Enrich<>().config(),
            new FormatDates<>().config(),
            new ParseJson<>().config(),
            new Split<>().config())) {
      assertThat(new SettingsReference(definition).correctionOf(Path.of("../docs/transforms.md")))
          .isEmpty();
    }
  }
}
