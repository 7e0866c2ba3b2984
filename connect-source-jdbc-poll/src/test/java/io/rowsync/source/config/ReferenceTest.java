package io.rowsync.source.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;
import org.junit.jupiter.api.Test;

class ReferenceTest {
  @Test
  void theManualListsEveryKeyAsItIsDefined() throws IOException {
    String table =
        SourceKeys.definition().configKeys().values().stream()
            .map(ReferenceTest::row)
            .collect(joining("\n", "", "\n"));
    Files.writeString(Path.of("target/source-settings.md"), table);

    assertThat(Files.readString(Path.of("../docs/source.md")).replace("\r", ""))
        .as("docs/source.md must hold target/source-settings.md")
        .contains(table);
  }

  private static String row(ConfigKey key) {
    String value =
        key.defaultValue == null
            ? ""
            : ConfigDef.convertToString(key.hasDefault() ? key.defaultValue : null, key.type);
    String shown = !key.hasDefault() ? "required" : value.isEmpty() ? "" : "`" + value + "`";
    return "| `" + key.name + "` | " + shown + " | " + key.documentation.replace("*", "\\*") + " |";
  }
}
