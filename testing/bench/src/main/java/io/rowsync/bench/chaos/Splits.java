package io.rowsync.bench.chaos;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.connect.ServerException;
import io.rowsync.stack.Sql;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Spreads the parts of the source's topics over both workers, and moves them before each round. */
final class Splits {
  /** All but the third are more than there are topics. */
  private static final List<Integer> TASKS = List.of(10, 13, 2, 9);

  /** Enough rows for ranges, whose borders and end the workload's ids then pass. */
  private static final int ROWS = 500;

  private final ConnectClient connect;
  private final Shop shop;
  private final String source;

  Splits(Cluster cluster, Shop shop) {
    this.connect = cluster.connect();
    this.shop = shop;
    this.source = shop.connectors().get(0);
  }

  /** Adds rows to some tables, and gives the source's first settings. */
  Map<String, String> prepare(Map<String, String> settings) {
    try (Sql sql = shop.connect()) {
      sql.execute(insert("product (id, price, name)"));
      sql.execute(insert("label (id, code, name)"));
      sql.execute(insert("shelf (id, aisle, name)"));
    }
    Map<String, String> all = new HashMap<>(settings);
    all.put("tasks.max", TASKS.get(0).toString());
    return all;
  }

  /** The documents that have parts on both workers. Throws if there is none. */
  Set<String> onBothWorkers() {
    List<ConnectorConfig> tasks = connect.taskConfigs(source);
    Map<String, Set<String>> workers = new TreeMap<>();
    for (JsonNode task : connect.status(source).path("tasks")) {
      String assignment =
          requireNonNull(tasks.get(task.path("id").asInt()).config().get("task.assignment"));
      Json.parse(assignment)
          .path("parts")
          .fieldNames()
          .forEachRemaining(
              name ->
                  workers
                      .computeIfAbsent(name, absent -> new HashSet<>())
                      .add(task.path("worker_id").asText()));
    }
    workers.values().removeIf(hosts -> hosts.size() < 2);
    if (workers.isEmpty()) {
      throw new ServerException("No document is split over both workers.");
    }
    return workers.keySet();
  }

  /**
   * Gives the new number of tasks. It does not wait for them, so the round's faults meet the
   * rebalance.
   */
  int changeTasks(int round) {
    int tasks = TASKS.get(round % TASKS.size());
    connect.update(connect.config(source).orElseThrow().with("tasks.max", "" + tasks));
    return tasks;
  }

  private static String insert(String into) {
    return IntStream.range(Writes.FIRST_ID, Writes.FIRST_ID + ROWS)
        .mapToObj(id -> "(" + id + ", 1, 'first')")
        .collect(joining(", ", "INSERT IGNORE INTO " + into + " VALUES ", ""));
  }
}
