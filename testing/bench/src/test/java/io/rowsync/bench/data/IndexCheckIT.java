package io.rowsync.bench.data;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.connect.Http;
import io.rowsync.stack.Database;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.Engine;
import io.rowsync.stack.Server;
import io.rowsync.stack.Sql;
import io.rowsync.stack.Stack;
import io.rowsync.stack.Tuning;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IndexCheckIT {
  private static final Stack STACK = Stack.create(Tuning.FRUGAL);
  private static final Elasticsearch ELASTICSEARCH = STACK.elasticsearch(Elasticsearch.V7);

  @AfterAll
  static void stopServers() {
    STACK.close();
  }

  @ParameterizedTest
  @EnumSource(
      value = Engine.class,
      names = {"MYSQL", "MARIADB"})
  void passesARightIndexAndFailsAWrongOne(Engine engine) {
    Database database = STACK.database(engine);
    Server.startAll(database, ELASTICSEARCH);
    for (Dataset dataset : List.of(Tables.narrow(20), Tables.wide(20), new Users(20).joined())) {
      try (Sql sql = database.createDatabase(dataset.database())) {
        dataset
            .generator()
            .accept(new RowGenerator(sql, () -> database.connect(dataset.database())));
        var expected = new ExpectedDocuments(sql, dataset.document());
        String index = engine.id() + dataset.database();
        Http http = ELASTICSEARCH.client().http();
        http.put("/" + index, Map.of("mappings", expected.mapping()));
        expected.forEach(1, row -> http.put("/" + index + "/_doc/" + row.id(), expected.json(row)));
        var check = new IndexCheck(ELASTICSEARCH.client(), index, expected);
        check.require(Long.MAX_VALUE);

        http.put("/" + index + "/_doc/9", http.get("/" + index + "/_source/8"));
        assertThatThrownBy(() -> check.require(Long.MAX_VALUE)).hasMessageContaining("for the row");
        assertThatThrownBy(() -> check.require(5)).hasMessageContaining("for the row");

        http.delete("/" + index + "/_doc/9");
        assertThatThrownBy(() -> check.require(5)).hasMessageContaining("19 documents for 20 rows");
      }
    }
  }
}
