package io.rowsync.cli.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectorConfig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Parses what Connect's REST interface takes: a bare config, or {@code {name, config}}. */
final class ConnectorJson {
  static final int MAX_MEGABYTES = 4;
  private static final String NAME = "name";

  /** What Connect's own description of a connector has beside the config. */
  private static final Set<String> BESIDE_CONFIG = Set.of(NAME, "type");

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxDocumentLength(MAX_MEGABYTES << 20).build())
          .build();

  private final Path path;
  private final JsonParser parser;
  private @Nullable Map<String, String> inner;

  private ConnectorJson(Path path, JsonParser parser) {
    this.path = path;
    this.parser = parser;
  }

  static ConnectorConfig read(Path path) {
    try (InputStream in = Files.newInputStream(path);
        JsonParser parser = JSON.createParser(in)) {
      return new ConnectorJson(path, parser).connector();
    } catch (IOException e) {
      throw Failure.badInput("Cannot read " + path, e);
    }
  }

  private ConnectorConfig connector() throws IOException {
    try {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw atThisLine("a connector file holds one JSON object.");
      }
      Map<String, String> outer = settings(true);
      if (parser.nextToken() != null) {
        throw atThisLine("there is more after the closing brace. Give each connector a file.");
      }
      return named(outer, inner == null ? outer : inner);
    } catch (StreamConstraintsException e) {
      throw Failure.badInput(
          path + " is too large. A connector file has at most " + MAX_MEGABYTES + " MB.");
    } catch (JsonProcessingException e) {
      throw atThisLine(plain(e.getOriginalMessage()));
    }
  }

  private Map<String, String> settings(boolean isOuter) throws IOException {
    var settings = new TreeMap<String, String>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      JsonToken value = parser.nextToken();
      if (isOuter && key.equals("config") && value == JsonToken.START_OBJECT) {
        inner = settings(false);
      } else if (isOuter && key.equals("tasks") && value == JsonToken.START_ARRAY) {
        parser.skipChildren();
      } else if (value.isStructStart()) {
        throw atThisLine(
            key + " must be text, a number, true or false. Write a list as \"a,b,c\".");
      } else if (value != JsonToken.VALUE_NULL) {
        settings.put(key, parser.getText());
      }
    }
    return settings;
  }

  private ConnectorConfig named(Map<String, String> outer, Map<String, String> config) {
    for (String key : outer.keySet()) {
      if (inner != null && !BESIDE_CONFIG.contains(key)) {
        throw Failure.badInput(path + ": " + key + " is outside \"config\", and has no effect.");
      }
    }
    if (!config.containsKey(Kind.CLASS_KEY)) {
      throw Failure.badInput(path + " is not a connector file: it has no " + Kind.CLASS_KEY + ".");
    }
    String fileName = path.getFileName().toString().replaceFirst("(?i)\\.json$", "");
    String name =
        legalName(outer.getOrDefault(NAME, config.getOrDefault(NAME, fileName)), path.toString());
    if (!config.getOrDefault(NAME, name).strip().equals(name)) {
      throw Failure.badInput(
          path + " names the connector both " + name + " and " + config.get(NAME) + ".");
    }
    return new ConnectorConfig(name, config).with(NAME, name);
  }

  static String legalName(String given, String place) {
    String name = given.strip();
    if (name.isEmpty()) {
      throw Failure.badInput(place + ": the connector's name is empty.");
    }
    if (name.chars().anyMatch(Character::isISOControl)) {
      throw Failure.badInput(
          place + ": the connector's name has a tab, a line break or another control character.");
    }
    if (name.matches("(?s)\\.\\.?|.*[/\\\\%].*")) {
      throw Failure.badInput(
          place + ": Connect's URLs cannot hold a name with /, \\ or %, or one of only dots.");
    }
    return name;
  }

  private Failure atThisLine(String problem) {
    return Failure.badInput(
        path + ", line " + parser.currentLocation().getLineNr() + ": " + problem);
  }

  /** Leaves out advice about Jackson, and any word of the file, which may be a password. */
  private static String plain(String message) {
    if (message.startsWith("Unrecognized token")) {
      return "this is not JSON. Text needs double quotes.";
    }
    if (message.startsWith("Unexpected character ('}'") && message.contains("double-quote")) {
      return "JSON takes no comma before a closing brace.";
    }
    if (message.contains("comment")) {
      return "JSON has no comments, and Connect refuses them.";
    }
    return message.replaceFirst("(?s) \\((start marker|for \\w+ starting) at.*", "");
  }
}
