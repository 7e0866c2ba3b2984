package io.rowsync.documents.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.database.Parameter;
import io.rowsync.database.ResultColumn;
import io.rowsync.database.Row;
import io.rowsync.database.SqlType;
import io.rowsync.documents.build.ChildQuery;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ChildQueriesTest {
  private static final List<List<Object>> PARENTS =
      List.of(
          List.of(new Parameter(SqlType.INTEGER, "7")),
          List.of(new Parameter(SqlType.INTEGER, "8")));

  static Stream<Arguments> anEqualityOfIntegersServesAllParentsAtOnce() {
    return Examples.of(
        """
        SELECT name FROM tag WHERE item_id = :id
        => SELECT name, item_id AS __rowsync1 FROM tag WHERE (item_id IN (?,?)) ORDER BY __rowsync1, tag.id

        SELECT name FROM tag WHERE weight > 0 AND :id = item_id ORDER BY weight DESC
        => SELECT name, item_id AS __rowsync1 FROM tag WHERE (weight > 0) AND (item_id IN (?,?))
        ORDER BY __rowsync1, weight DESC, tag.id

        SELECT name FROM tag WHERE item_id = :id GROUP BY name
        => SELECT name, item_id AS __rowsync1 FROM tag WHERE (item_id IN (?,?))
        GROUP BY name, __rowsync1 ORDER BY __rowsync1, 1

        SELECT name FROM log WHERE item_id = :id
        => SELECT name, item_id AS __rowsync1 FROM log WHERE (item_id IN (?,?)) ORDER BY __rowsync1, 1
        """);
  }

  @ParameterizedTest
  @MethodSource
  void anEqualityOfIntegersServesAllParentsAtOnce(String sql, String expected) throws SQLException {
    assertThat(Analysed.plain(batch(sql).select(PARENTS).text())).isEqualTo(expected);
  }

  static Stream<Arguments> anyOtherQueryIsRepeatedForEachParent() {
    return Examples.of(
        """
        SELECT name FROM tag WHERE item_id = :id ORDER BY weight LIMIT 3
        => SELECT name, ? AS __rowsync1 FROM tag WHERE item_id = ? ORDER BY weight, tag.id LIMIT 3

        SELECT COUNT(*) FROM tag WHERE item_id = :id
        => SELECT COUNT(*), ? AS __rowsync1 FROM tag WHERE item_id = ? ORDER BY 1 LIMIT 9223372036854775807

        SELECT id FROM tag WHERE name = :id
        => SELECT id, ? AS __rowsync1 FROM tag WHERE name = ? ORDER BY tag.id LIMIT 9223372036854775807

        SELECT id FROM tag WHERE item_id = :id OR weight = :id
        => SELECT id, ? AS __rowsync1 FROM tag WHERE item_id = ? OR weight = ? ORDER BY tag.id LIMIT 9223372036854775807
        """);
  }

  @ParameterizedTest
  @MethodSource
  void anyOtherQueryIsRepeatedForEachParent(String sql, String expected) throws SQLException {
    assertThat(Analysed.plain(batch(sql).select(PARENTS).text()))
        .isEqualTo("(" + expected + ") UNION ALL (" + expected + ")");
  }

  @Test
  void theAddedColumnLeadsEachRowToItsParent() throws SQLException {
    ChildQuery atOnce = batch("SELECT name FROM tag WHERE item_id = :id");
    ChildQuery repeated = batch("SELECT name FROM tag WHERE item_id = :id LIMIT 1");

    assertThat(atOnce.parentOf(PARENTS).applyAsInt(rowEndingIn("0008"))).isEqualTo(1);
    assertThat(repeated.select(PARENTS).values())
        .containsExactly(0, PARENTS.get(0).get(0), 1, PARENTS.get(1).get(0));
    assertThat(repeated.parentOf(PARENTS).applyAsInt(rowEndingIn("1"))).isEqualTo(1);
  }

  /** For a query with one column, and an integer as its parameter. */
  private static ChildQuery batch(String sql) throws SQLException {
    Analysed query = Analysed.of(ChildQueries.plain(SelectParser.parse(sql, Set.of(), "query")));
    List<ResultColumn> shown = List.of(ResultColumn.exact("shown", SqlType.STRING, true));
    return ChildQueries.batch(
        query.scope(), query.graph(), Map.of("id", SqlType.INTEGER), shown, 1);
  }

  private static Row rowEndingIn(String cell) {
    return new Row(new byte[][] {null, cell.getBytes(UTF_8)});
  }
}
