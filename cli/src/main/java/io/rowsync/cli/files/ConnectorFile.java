package io.rowsync.cli.files;

import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.record.HeartbeatRecord;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * One connector, as its file defines it.
 *
 * @param raw the config with its placeholders, which is what a worker is sent; it holds {@code
 *     name}
 */
public record ConnectorFile(Path path, ConnectorConfig raw, KeyLines lines) {
  public ConnectorFile(Path path, ConnectorConfig raw) {
    this(path, raw, KeyLines.NONE);
  }

  /** Reads a connector's JSON. */
  public static ConnectorFile read(Path path) {
    return new ConnectorFile(path, ConnectorJson.read(path));
  }

  public String name() {
    return raw.name();
  }

  public Kind kind() {
    return Kind.of(raw.config());
  }

  /** The config that a task would get, with placeholders resolved on this machine. */
  public Map<String, String> resolved() {
    var resolved = new TreeMap<String, String>();
    raw.config().keySet().forEach(key -> resolved.put(key, resolved(key)));
    return resolved;
  }

  /** One resolved value, or empty text if the key is not set. */
  public String resolved(String key) {
    return Placeholders.resolve(placeOf(key), key, raw.config().getOrDefault(key, ""));
  }

  /** Whether this is a sink that indexes the topic. */
  public boolean takes(String topic) {
    try {
      return kind() == Kind.SINK
          && !topic.equals(HeartbeatRecord.DEFAULT_TOPIC)
          && (Stream.of(resolved("topics").split(",", -1))
                  .map(String::strip)
                  .anyMatch(topic::equals)
              || Pattern.matches(resolved("topics.regex").strip(), topic));
    } catch (PatternSyntaxException e) {
      throw Failure.badInput(
          placeOf("topics.regex") + ": topics.regex is not valid: " + e.getDescription());
    }
  }

  public ConnectorFile with(Map<String, String> overrides) {
    return with(raw.with(overrides));
  }

  public ConnectorFile with(ConnectorConfig config) {
    return new ConnectorFile(path, config, lines);
  }

  /** The file, and in a pipeline file the key's line. */
  public String placeOf(String key) {
    return lines.of(key).map(line -> path + ", line " + line).orElse(path.toString());
  }

  public Failure error(String key, String problem) {
    return Failure.badInput(placeOf(key) + ": " + key + ": " + problem);
  }

  /** Without the config, because that may hold passwords. */
  @Override
  public String toString() {
    return lines.section().isEmpty() ? path.toString() : path + " (" + lines.section() + ")";
  }
}
