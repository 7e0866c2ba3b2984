package io.rowsync.documents.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.database.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TableGraphTest {
  static Stream<Arguments> routesLeadAlongEqualitiesThatCanRuleRowsOut() {
    return Examples.of(
        """
        SELECT * FROM item i JOIN brand b ON b.id = i.brand_id LEFT JOIN maker m ON b.maker_id = m.id
        => item.brand_id>brand.id; item.brand_id>brand.id brand.maker_id>maker.id

        SELECT * FROM item i, tag t WHERE t.item_id = i.id AND t.name = i.name
        => item.id>tag.item_id item.name>tag.name

        SELECT * FROM item JOIN brand USING (name)
        => item.name>brand.name

        SELECT * FROM item i JOIN item p ON p.id = i.parent_id
        => item.parent_id>item.id

        SELECT id, (SELECT COUNT(*) FROM tag WHERE item_id = item.id) FROM item
        => item.id>tag.item_id

        SELECT id FROM item WHERE brand_id IN (SELECT id FROM brand WHERE name = 'a')
        => item.brand_id>brand.id

        WITH n AS (SELECT item_id AS owner, COUNT(*) c FROM tag GROUP BY item_id)
        SELECT * FROM item LEFT JOIN n ON n.owner = item.id
        => item.id>tag.item_id

        SELECT * FROM item i JOIN brand b ON b.id = i.brand_id OR b.name = i.name
        => none to brand

        SELECT * FROM item i JOIN brand b ON b.id = i.brand_id + 1
        => none to brand

        SELECT * FROM item i JOIN (SELECT item_id FROM tag ORDER BY weight LIMIT 5) t ON t.item_id = i.id
        => none to tag

        SELECT * FROM item i JOIN (SELECT item_id, RANK() OVER (ORDER BY weight) r FROM tag) t ON t.item_id = i.id
        => none to tag

        SELECT * FROM item i
        JOIN (SELECT item_id, RANK() OVER (PARTITION BY item_id ORDER BY weight) r FROM tag) t ON t.item_id = i.id
        => item.id>tag.item_id

        SELECT * FROM item i CROSS JOIN brand b LEFT JOIN maker m ON b.id = i.brand_id
        => none to brand; none to maker
        """);
  }

  @ParameterizedTest
  @MethodSource
  void routesLeadAlongEqualitiesThatCanRuleRowsOut(String sql, String expected)
      throws SQLException {
    assertThat(routes(Analysed.of(sql))).isEqualTo(expected);
  }

  static Stream<Arguments> onlyColumnsThatTheQueryMentionsAreRead() {
    return Examples.of(
        """
        SELECT name FROM item WHERE stock > 0 => id name stock

        SELECT b.name, 1 AS stock FROM item i JOIN brand b ON b.id = i.brand_id => id brand_id

        SELECT i.* FROM item i => id name brand_id parent_id stock updated_at
        """);
  }

  @ParameterizedTest
  @MethodSource
  void onlyColumnsThatTheQueryMentionsAreRead(String sql, String expected) throws SQLException {
    Analysed query = Analysed.of(sql);

    assertThat(query.graph().columnsRead(query.main()))
        .map(Column::name)
        .containsExactly(expected.split(" "));
  }

  @Test
  void aNestedQueryIsLinkedThroughItsParameter() throws SQLException {
    Analysed query = Analysed.of("SELECT id FROM item");
    var nested =
        (PlainSelect)
            SelectParser.parse("SELECT name FROM tag WHERE item_id = :id", Set.of(), "query");

    query.graph().add(nested, Analysed::table, query.main()::column);

    assertThat(routes(query)).isEqualTo("item.id>tag.item_id");
  }

  @Test
  void aNullUnderNotInIsABlindSpot() throws SQLException {
    String sql = "SELECT id FROM item WHERE id %s (SELECT item_id FROM tag)";

    assertThat(Analysed.of(sql.formatted("IN")).graph().blindSpots()).isEmpty();
    assertThat(Analysed.of(sql.formatted("NOT IN")).graph().blindSpots())
        .singleElement()
        .asString()
        .contains("NOT IN");
  }

  private static String routes(Analysed query) {
    Map<TableUse, Route> routes = query.graph().routesFrom(query.main());
    return query.graph().uses().stream()
        .filter(use -> !use.equals(query.main()))
        .map(
            use ->
                routes.containsKey(use)
                    ? links(routes.get(use))
                    : "none to " + use.table().name().name())
        .collect(joining("; "));
  }

  private static String links(Route route) {
    return route.hops().stream()
        .flatMap(List::stream)
        .map(link -> Analysed.name(link.from()) + ">" + Analysed.name(link.to()))
        .collect(joining(" "));
  }
}
