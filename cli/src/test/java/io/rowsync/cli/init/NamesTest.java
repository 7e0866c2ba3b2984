package io.rowsync.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.database.TableName;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
  private final Names names =
      new Names(
          Stream.of(
                  "wp_terms",
                  "wp_term_taxonomy",
                  "wp_term_relationships",
                  "wp_2_posts",
                  "wp_2_links")
              .map(NamesTest::table)
              .toList());

  @ParameterizedTest
  @CsvSource({
    "wp_terms, term, terms",
    "wp_term_taxonomy, term_taxonomy, term_taxonomies",
    "wp_2_posts, post, posts",
    "InvoiceLine, invoice_line, invoice_lines",
    "addresses, address, addresses",
    "status, status, statuses",
    "categories, category, categories",
    "movies, movie, movies",
    "staff, staff, staff",
    "订单, 订单, 订单"
  })
  void readsATablesNameAsAThing(String table, String one, String several) {
    assertThat(names.thing(table(table))).isEqualTo(one);
    assertThat(Names.plural(one)).isEqualTo(several);
  }

  private static TableName table(String name) {
    return new TableName("db", name);
  }
}
