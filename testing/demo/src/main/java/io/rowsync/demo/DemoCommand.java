package io.rowsync.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowsync.cli.Main;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.stack.Broker;
import io.rowsync.stack.Database;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.Engine;
import io.rowsync.stack.Server;
import io.rowsync.stack.Sql;
import io.rowsync.stack.Stack;
import io.rowsync.stack.Tuning;
import io.rowsync.stack.Worker;
import io.rowsync.stack.WorkerSpec;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** Starts the servers and the example connectors, and takes the {@link Tour}. */
@Command(
    name = "demo",
    description = {
      "Shows rows flowing from a database into Elasticsearch.",
      "Starts a database, Kafka, a Connect worker and Elasticsearch on 127.0.0.1, and installs those that are missing into ~/.cache/rowsync. Their data is deleted at the end."
    },
    footer = "%nExample: ./rowsync demo --once --database mariadb")
public final class DemoCommand implements Callable<Integer> {
  private static final Path HOME = Path.of(System.getProperty("rowsync.home", "."));
  private static final String SHOP = "shop";

  @Option(
      names = "--once",
      description = "End after the tour, with status 0 only if the index is right.")
  boolean once;

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "mysql (the default) or mariadb.")
  Engine engine = Engine.MYSQL;

  public static void main(String[] args) {
    Main.run(args, new DemoCommand());
  }

  private DemoCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!engine.isLikeMySql()) {
      throw Failure.badInput("The demo runs on mysql or mariadb.");
    }
    try (Stack stack = Stack.create(Tuning.FRUGAL)) {
      Database database = stack.database(engine);
      Broker broker = stack.broker();
      Worker worker =
          stack.worker(broker, WorkerSpec.of(HOME.resolve("dist/target/rowsync-connect.jar")));
      Elasticsearch elasticsearch = stack.elasticsearch(Elasticsearch.V8);
      System.out.printf("Starting %s, %s, %s and %s%n", database, broker, worker, elasticsearch);
      Server.startAll(database, worker, elasticsearch);

      try (Sql sql = database.createDatabase(SHOP)) {
        sql.execute(Files.readString(HOME.resolve("config/shop.sql")));
        Map<String, String> addresses =
            Map.of(
                "connection.url", database.url(SHOP),
                "connection.password", database.password(),
                "kafka.bootstrap.servers", broker.bootstrapServers());
        List<String> connectors =
            List.of(
                post(worker, "config/source-tables.json", addresses),
                post(worker, "config/source-nested.json", addresses),
                post(worker, "config/sink.json", Map.of("connection.url", elasticsearch.url())));
        new Tour(
                sql,
                elasticsearch.client(),
                () -> connectors.forEach(worker.client()::throwIfFailed))
            .take();
      }
      if (!once) {
        printHowToConnect(database, broker, worker, elasticsearch);
        System.out.printf("  Logs           %s/*/server.log%n%n", stack.folder());
        System.out.println("Type SQL here, a statement on each line. Press Ctrl-C to stop.");
        runTypedSql(database);
        Thread.currentThread().join();
      }
    }
    return ExitCode.OK;
  }

  private static String post(Worker worker, String file, Map<String, String> addresses) {
    System.out.printf("POST %s/connectors < %s%n", worker.url(), file);
    ConnectorConfig connector = ConnectorConfig.read(HOME.resolve(file)).with(addresses);
    worker.client().create(connector);
    worker.client().awaitRunning(connector.name());
    return connector.name();
  }

  /** The machine may have no client for the database. Returns at the end of the input. */
  private static void runTypedSql(Database database) {
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (Sql sql = database.connect(SHOP)) {
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        if (!line.isBlank()) {
          answer(sql, line);
        }
      }
    } catch (IOException ignored) {
      // Under nohup the input cannot be read, and the servers must stay up all the same.
    }
  }

  private static void answer(Sql sql, String line) {
    try (Statement statement = sql.connection().createStatement()) {
      if (!statement.execute(line)) {
        System.out.println("Rows affected: " + statement.getUpdateCount());
        return;
      }
      ResultSet rows = statement.getResultSet();
      while (rows.next()) {
        var row = new StringJoiner(", ");
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          row.add(rows.getMetaData().getColumnLabel(column) + "=" + rows.getString(column));
        }
        System.out.println(row);
      }
    } catch (SQLException e) {
      System.err.println(Failure.describe(e));
    }
  }

  private static void printHowToConnect(
      Database database, Broker broker, Worker worker, Elasticsearch elasticsearch) {
    System.out.printf(
        "%nThe servers stay up. Change a row or create a table, and search for it.%n%n");
    System.out.printf(
        "  Database       %s, user %s, password %s%n",
        database.url(SHOP), Database.ADMIN, database.password());
    System.out.printf(
        "  Search         curl '%s/%s/_search?q=kettle&pretty'%n", elasticsearch.url(), Tour.INDEX);
    System.out.printf("  Connectors     curl '%s/connectors?expand=status'%n", worker.url());
    System.out.printf("  Kafka          %s%n", broker.bootstrapServers());
  }
}
