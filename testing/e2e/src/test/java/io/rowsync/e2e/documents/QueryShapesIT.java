package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.rowsync.database.SetupException;
import io.rowsync.documents.plan.Plan;
import io.rowsync.stack.Engine;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Runs shapes.yaml on each server through each driver. */
@Execution(ExecutionMode.SAME_THREAD)
class QueryShapesIT {
  private static final ObjectMapper YAML =
      new YAMLMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** Small enough that every table takes several batches. */
  private static final int BATCH_ROWS = 2;

  private static final List<Engine> MYSQL_DRIVERS = List.of(Engine.MYSQL, Engine.MARIADB);

  record Shape(
      String name,
      List<Engine> only,
      Map<String, String> keys,
      Map<String, JsonNode> gives,
      Map<String, List<String>> traces,
      String says,
      String refused) {}

  private final List<ShopPlanner> shops = new ArrayList<>();

  @AfterEach
  void closeShops() {
    shops.forEach(ShopPlanner::close);
  }

  @TestFactory
  List<DynamicNode> shapes() throws IOException {

    List<DynamicNode> runs = new ArrayList<>();
    for (Engine engine : Engine.values()) {
      for (Engine driver : engine.isLikeMySql() ? MYSQL_DRIVERS : List.of(engine)) {
        ShopPlanner shop = new ShopPlanner(engine, driver);
        shops.add(shop);
        String run = engine + " through the driver of " + driver;
        List<DynamicNode> tests = new ArrayList<>();
        for (Shape shape : shapes(engine)) {
          if (shape.only() == null || shape.only().contains(engine)) {
            tests.add(
                dynamicTest(shape.name(), () -> check(shop, shape, run + ": " + shape.name())));
          }
        }
        tests.add(dynamicTest("every type", () -> checkTypes(shop, samples(engine), run)));
        runs.add(dynamicContainer(run, tests));
      }
    }
    return runs;
  }

  /** The rows of the table sample as documents, by id. */
  static JsonNode samples(Engine engine) throws IOException {
    return YAML.readTree(
        ShopPlanner.resource(engine.isLikeMySql() ? "sample.yaml" : "sample-postgresql.yaml"));
  }

  private static Shape[] shapes(Engine engine) throws IOException {
    String own = engine.isLikeMySql() ? "" : ShopPlanner.resource("shapes-postgresql.yaml");
    return YAML.readValue(ShopPlanner.resource("shapes.yaml") + own, Shape[].class);
  }

  private static void check(ShopPlanner shop, Shape shape, String title) throws SQLException {
    if (shape.refused() != null) {
      assertThatThrownBy(
              () -> ShopPlanner.documents(shop.plan(shape.keys(), BATCH_ROWS).builder()), title)
          .isInstanceOf(SetupException.class)
          .hasMessageContaining(shape.refused());
      return;
    }
    Plan plan = shop.plan(shape.keys(), BATCH_ROWS);
    assertThat(ShopPlanner.documents(plan.builder())).as(title).isEqualTo(shape.gives());
    if (shape.says() != null) {
      assertThat(
              shop.following(plan)
                  .description()
                  .replace(shop.name, "shop")
                  .replace("public.", "shop."))
          .as(title)
          .contains(shape.says());
    }
    for (var trace :
        Objects.requireNonNullElse(shape.traces(), Map.<String, List<String>>of()).entrySet()) {
      assertThat(shop.traced(shop.plan(shape.keys(), BATCH_ROWS), trace.getKey()))
          .as("%s: %s", title, trace.getKey())
          .containsExactlyInAnyOrderElementsOf(trace.getValue());
    }
  }

  /** Temporary tables and UNION change how the server sends some types. */
  private static void checkTypes(ShopPlanner shop, JsonNode rows, String title)
      throws SQLException {
    for (String query :
        List.of(
            "SELECT * FROM sample",
            "SELECT s.* FROM sample s JOIN tag t ON t.item_id = s.item_id GROUP BY s.id",
            "SELECT * FROM sample ORDER BY c LIMIT 5")) {
      Map<String, String> keys =
          Map.of(
              "query", query,
              "nested", "by_number, distinct, by_text",
              "nested.by_number.query", "SELECT * FROM sample WHERE item_id = :item_id ORDER BY c",
              "nested.distinct.query",
                  "SELECT DISTINCT s.* FROM tag t JOIN sample s USING (item_id) WHERE t.item_id = :id",
              "nested.by_text.query", "SELECT * FROM sample WHERE item_name = :item_name");
      Map<String, JsonNode> documents =
          ShopPlanner.documents(shop.plan(keys, BATCH_ROWS).builder());
      assertThat(documents).hasSameSizeAs(rows);
      documents.forEach(
          (id, document) -> {
            for (String nested : List.of("by_number", "distinct", "by_text")) {
              assertThat(((ObjectNode) document).remove(nested))
                  .as("%s: %s", title, nested)
                  .containsExactly(rows.get(id));
            }
            assertThat(document).as("%s: %s", title, query).isEqualTo(rows.get(id));
          });
    }
  }
}
