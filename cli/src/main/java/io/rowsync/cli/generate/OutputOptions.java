package io.rowsync.cli.generate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.migrate.generate.Connector;
import io.rowsync.migrate.generate.Passwords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of a command that writes connector files. */
public final class OutputOptions {
  /** The values of the source's key {@code capture}. */
  public enum Capture {
    POLL,
    BINLOG
  }

  @Option(
      names = "--out",
      paramLabel = "FOLDER",
      description = "Where to write the files. Default: ${DEFAULT-VALUE}.")
  Path folder = Path.of("connectors");

  @Option(names = "--force", description = "Replace files that exist.")
  boolean force;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description =
          "The Connect workers' Kafka, which 'rowsync run' does not need. Default: ${DEFAULT-VALUE}.")
  String kafka = "localhost:9092";

  @Option(
      names = "--capture",
      paramLabel = "HOW",
      description = "How changes are noticed: poll or binlog.")
  @Nullable Capture capture;

  public Path folder() {
    return folder;
  }

  public String kafka() {
    return kafka;
  }

  public Optional<String> capture() {
    return Optional.ofNullable(capture).map(how -> how.name().toLowerCase(Locale.ROOT));
  }

  /** Writes a file for each connector, or none if one is in the way. */
  public void write(List<Connector> connectors) {
    for (Connector connector : connectors) {
      if (!force && Files.exists(path(connector), LinkOption.NOFOLLOW_LINKS)) {
        throw Failure.badInput(
            path(connector) + " exists already. Choose another --out, or replace it with --force.");
      }
    }
    try {
      Files.createDirectories(folder);
      for (Connector connector : connectors) {
        Files.writeString(path(connector), json(connector));
        System.out.println("Wrote " + path(connector));
      }
    } catch (IOException e) {
      throw Failure.badInput("Cannot write to " + folder, e);
    }
  }

  /** Tells the user which variables the files refer to. */
  public static void printVariables(Passwords passwords) {
    if (!passwords.variables().isEmpty()) {
      System.out.println();
      System.out.println("No file holds a password. Set these in the environment:");
      passwords
          .variables()
          .forEach((name, origin) -> System.out.println("  " + name + "  " + origin));
    }
  }

  private Path path(Connector connector) {
    return folder.resolve(connector.name() + ".json");
  }

  private static String json(Connector connector) throws JsonProcessingException {
    Map<String, Object> file = new LinkedHashMap<>();
    file.put("name", connector.name());
    file.put("config", connector.config());
    Separators separators =
        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
    return new ObjectMapper().writer(new DefaultPrettyPrinter(separators)).writeValueAsString(file)
        + "\n";
  }
}
