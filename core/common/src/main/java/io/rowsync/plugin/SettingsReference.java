package io.rowsync.plugin;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;

/** The manual's table of settings, written from their definition. */
public final class SettingsReference {
  private static final String HEAD = "| Key | Default | Meaning |\n|---|---|---|\n";

  private final String table;

  public SettingsReference(ConfigDef definition) {
    this(definition, key -> true);
  }

  public SettingsReference(ConfigDef definition, Predicate<String> listed) {
    table =
        definition.configKeys().values().stream()
            .filter(key -> listed.test(key.name))
            .map(SettingsReference::row)
            .collect(joining("\n", HEAD, "\n\n"));
  }

  /** What to put into the manual, unless it holds exactly this table. */
  public Optional<String> correctionOf(Path manual) throws IOException {
    return (Files.readString(manual).replace("\r", "") + "\n").contains(table)
        ? Optional.empty()
        : Optional.of(manual.getFileName() + " must hold this table:\n\n" + table);
  }

  private static String row(ConfigKey key) {
    return "| `%s` | %s | %s |"
        .formatted(key.name, defaultOf(key), key.documentation.replaceAll("[*|]", "\\\\$0"));
  }

  private static String defaultOf(ConfigKey key) {
    if (!key.hasDefault()) {
      return "required";
    }
    boolean isBlank = key.defaultValue == null || key.type == ConfigDef.Type.PASSWORD;
    String value = isBlank ? "" : ConfigDef.convertToString(key.defaultValue, key.type);
    return value.isEmpty() ? "" : "`" + value + "`";
  }
}
