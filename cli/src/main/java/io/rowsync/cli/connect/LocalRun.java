package io.rowsync.cli.connect;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Http;
import io.rowsync.connect.Json;
import io.rowsync.record.DocumentIds;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How to reach the worker and the broker inside a running {@code rowsync run}.
 *
 * @param ledgerFolder where its sources keep their checkpoints
 */
public record LocalRun(String url, String bootstrapServers, String password, String ledgerFolder) {
  public static final String USER = "rowsync";

  private static final String FILE = "address.json";
  private static final int VERSION = 2;

  /** What ties a connector to the cluster that its file was written for. */
  private static final Pattern CLUSTER_KEY =
      Pattern.compile(
          "kafka\\..*|heartbeat\\.topic|offsets\\.storage\\.topic|exactly\\.once\\.support|transaction\\.boundary.*"
              + "|topic\\.creation\\..*\\.min\\.insync\\.replicas"
              + "|(producer|consumer|admin)\\.override\\."
              + "(bootstrap\\.servers|security\\..*|sasl\\..*|ssl\\..*)");

  static Optional<LocalRun> find(Path stateFolder) {
    Path file = stateFolder.resolve(FILE);
    try (FileChannel channel = FileChannel.open(file);
        FileLock free = channel.tryLock(0, Long.MAX_VALUE, true)) {
      // A run that was killed leaves its address behind, but not its lock.
      if (free != null) {
        return Optional.empty();
      }
      JsonNode stored = Json.parse(Files.readString(file));
      if (stored.path("version").asInt() != VERSION) {
        throw Failure.of("The run in " + stateFolder + " is of another version of Rowsync.");
      }
      return Optional.of(Json.MAPPER.treeToValue(stored.path("run"), LocalRun.class));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw Failure.of("Cannot read " + file, e);
    }
  }

  /** Lets other commands find this run until the returned channel is closed. */
  public FileChannel publish(Path stateFolder) throws IOException {
    Path file = stateFolder.resolve(FILE);
    Files.writeString(file, Json.write(Map.of("version", VERSION, "run", this)));
    FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
    channel.lock();
    return channel;
  }

  public ConnectClient client() {
    return new ConnectClient(new Http(url).withPassword(USER, password));
  }

  /** The settings that a Kafka client needs for the broker. */
  public Map<String, String> kafkaClient() {
    return Map.of(
        "bootstrap.servers",
        bootstrapServers,
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        jaasConfig());
  }

  /** Serves both sides: the login that a client gives, and the only one that the broker takes. */
  public String jaasConfig() {
    return "org.apache.kafka.common.security.plain.PlainLoginModule required"
        + " username=\"%1$s\" password=\"%2$s\" user_%1$s=\"%2$s\";".formatted(USER, password);
  }

  public Path ledgerFolderOf(String source) {
    return Path.of(ledgerFolder, DocumentIds.sha256(source).substring(0, 16));
  }

  /** Whether a run leaves out what a file says for this key. */
  public static boolean overrides(String key) {
    return CLUSTER_KEY.matcher(key).matches();
  }

  /** The file as this run uses it: with this broker, and one replica of each topic. */
  public ConnectorFile adapt(ConnectorFile file) {
    var config = new HashMap<>(file.raw().config());
    config.keySet().removeIf(LocalRun::overrides);
    config.replaceAll((key, value) -> key.endsWith(".replication.factor") ? "1" : value);
    if (config.containsKey("errors.deadletterqueue.topic.name")) {
      config.put("errors.deadletterqueue.topic.replication.factor", "1");
    }
    if (file.kind() == Kind.SOURCE) {
      config.putIfAbsent("ledger.dir", ledgerFolderOf(file.name()).toString());
    }
    if (file.kind() == Kind.SOURCE || file.raw().config().containsKey("kafka.bootstrap.servers")) {
      kafkaClient().forEach((key, value) -> config.put("kafka." + key, value));
    }
    return file.with(new ConnectorConfig(file.name(), config));
  }

  @Override
  public String toString() {
    return url;
  }
}
