package io.rowsync.documents.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.database.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class KeyPushdownTest {
  static Stream<Arguments> holdsTheQueryAndItsGroupedSubqueriesToTheKeys() {
    return Examples.of(
        """
        SELECT name FROM item WHERE stock > 0 OR name = 'a'
        => SELECT name FROM item WHERE (stock > 0 OR name = 'a') AND (item.id IN (?,?))

        SELECT i.id, COUNT(*) FROM item i JOIN tag t ON t.item_id = i.id GROUP BY i.id
        => SELECT i.id, COUNT(*) FROM item i JOIN tag t ON t.item_id = i.id WHERE (i.id IN (?,?)) GROUP BY i.id

        SELECT * FROM (SELECT id, name FROM item) i
        => SELECT * FROM (SELECT id, name FROM item WHERE (item.id IN (?,?))) i

        SELECT i.id, t.n FROM item i
        LEFT JOIN (SELECT item_id, COUNT(*) n FROM tag GROUP BY item_id) t ON t.item_id = i.id
        => SELECT i.id, t.n FROM item i
        LEFT JOIN (SELECT item_id, COUNT(*) n FROM tag WHERE (item_id IN (?,?)) GROUP BY item_id) t
        ON t.item_id = i.id WHERE (i.id IN (?,?))

        SELECT i.id, b.n FROM item i JOIN (SELECT name, COUNT(*) n FROM brand GROUP BY name) b ON b.name = i.name
        => SELECT i.id, b.n FROM item i JOIN (SELECT name, COUNT(*) n FROM brand
        WHERE (name IN (SELECT __t0.name FROM shop.item __t0 WHERE __t0.id IN (?,?))) GROUP BY name) b
        ON b.name = i.name WHERE (i.id IN (?,?))

        SELECT i.id FROM item i JOIN (SELECT item_id FROM tag GROUP BY item_id LIMIT 5) t ON t.item_id = i.id
        => SELECT i.id FROM item i JOIN (SELECT item_id FROM tag GROUP BY item_id LIMIT 5) t ON t.item_id = i.id
        WHERE (i.id IN (?,?))
        """);
  }

  @ParameterizedTest
  @MethodSource
  void holdsTheQueryAndItsGroupedSubqueriesToTheKeys(String sql, String expected)
      throws SQLException {
    Analysed query = Analysed.of(sql);
    assertThat(KeyPushdown.obstacle(query.scope(), query.graph())).isEmpty();
    KeyPushdown pushdown = new KeyPushdown();

    pushdown.restrictByFirstTable(query.scope(), query.graph());
    Sql batch =
        pushdown
            .compile(query.scope().select(), "query")
            .apply(key -> key.among(List.of("7", "8")));

    assertThat(Analysed.plain(batch.text())).isEqualTo(expected);
    assertThat(batch.values()).hasSize((int) expected.chars().filter(sign -> sign == '?').count());
  }

  static Stream<Arguments> saysWhyKeysWouldChangeAResult() {
    return Examples.of(
        """
        SELECT id FROM item UNION SELECT id FROM brand => is a UNION

        SELECT name FROM log => shop.log has no primary key

        SELECT id FROM item LIMIT 10 => has a LIMIT

        SELECT id, RANK() OVER (ORDER BY stock) FROM item => a window function

        SELECT i.id FROM item i RIGHT JOIN brand b ON b.id = i.brand_id => RIGHT or FULL JOIN

        SELECT brand_id, COUNT(*) FROM item GROUP BY brand_id => not grouped by the key of shop.item

        SELECT id, (SELECT MAX(item.stock) FROM tag) FROM item => not grouped by the key of shop.item

        SELECT DISTINCT name FROM item => does not select the key of shop.item

        WITH i AS (SELECT * FROM item) SELECT a.id FROM i a JOIN i b ON b.id = a.parent_id => uses twice
        """);
  }

  @ParameterizedTest
  @MethodSource
  void saysWhyKeysWouldChangeAResult(String sql, String expected) throws SQLException {
    Analysed query = Analysed.of(sql);

    assertThat(KeyPushdown.obstacle(query.scope(), query.graph()))
        .get()
        .asString()
        .contains(expected);
  }

  @Test
  void aParameterInTheMainQueryIsRefused() throws SQLException {
    PlainSelect select = Analysed.of("SELECT id FROM item WHERE stock > :least").scope().select();

    assertThatThrownBy(() -> new KeyPushdown().compile(select, "query"))
        .hasMessageStartingWith("The parameter :least has no value.");
  }
}
