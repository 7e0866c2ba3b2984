package io.rowsync.cli.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Keeps in a state folder the {@link Outline} of each connector that has run there. */
public final class AppliedFile {
  private static final int VERSION = 1;

  private final Path file;

  public AppliedFile(Path stateFolder) {
    file = stateFolder.resolve("applied.json");
  }

  public List<ConnectorConfig> of(Collection<String> connectors) {
    return all().stream().filter(one -> connectors.contains(one.name())).toList();
  }

  public List<ConnectorConfig> all() {
    return read().entrySet().stream()
        .map(one -> new ConnectorConfig(one.getKey(), one.getValue()))
        .toList();
  }

  public void put(Collection<ConnectorConfig> outlines) {
    Map<String, Map<String, String>> all = read();
    outlines.forEach(outline -> all.put(outline.name(), outline.config()));
    write(all);
  }

  public void forget(Collection<String> connectors) {
    Map<String, Map<String, String>> all = read();
    all.keySet().removeAll(connectors);
    write(all);
  }

  private Map<String, Map<String, String>> read() {
    Map<String, Map<String, String>> all = new TreeMap<>();
    try {
      if (Files.exists(file)) {
        JsonNode stored = Json.MAPPER.readTree(file.toFile());
        if (stored.path("version").asInt() != VERSION) {
          throw new IOException("it is not in format " + VERSION);
        }
        stored
            .path("connectors")
            .forEachEntry((name, keys) -> all.put(name, ConnectorConfig.of(name, keys).config()));
      }
      return all;
    } catch (IOException e) {
      throw Failure.of("Cannot read " + file + ", which may be deleted", e);
    }
  }

  private void write(Map<String, Map<String, String>> all) {
    Path draft = file.resolveSibling(file.getFileName() + ".draft");
    try {
      Files.writeString(
          draft,
          Json.write(Map.of("version", VERSION, "connectors", all)),
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Failure.of("Cannot write " + file, e);
    }
  }
}
