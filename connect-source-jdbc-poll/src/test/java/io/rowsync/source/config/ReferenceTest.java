package io.rowsync.source.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.plugin.SettingsReference;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReferenceTest {
  @Test
  void theManualListsEveryKeyAsItIsDefined() throws IOException {
    var reference = new SettingsReference(SourceKeys.definition());

    assertThat(reference.correctionOf(Path.of("../docs/source.md"))).isEmpty();
  }
}
