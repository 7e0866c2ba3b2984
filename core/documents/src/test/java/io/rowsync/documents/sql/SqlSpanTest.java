package io.rowsync.documents.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SqlSpanTest {
  @Test
  void knowsTheQuotesAndCommentsOfMySql() {
    assertThat(marked("a = 'it\\'s' AND `b'` = \"c\\\"\" # it's\n/* ' */ ; -- ?", false))
        .isEqualTo("a = <'it\\'s'> AND <`b'`> = <\"c\\\"\"> {# it's}\n{/* ' */} ; {-- ?}");
  }

  @Test
  void knowsThoseOfPostgres() {
    assertThat(marked("a #> '\\' || E'\\'' || $x$;'$x$ /* /* ; */ ; */ \"B\"=? --'", true))
        .isEqualTo("a #> <'\\'> || <E'\\''> || <$x$;'$x$> {/* /* ; */ ; */} <\"B\">=? {--'}");
  }

  private static String marked(String sql, boolean postgres) {
    return SqlSpan.split(sql, postgres).stream()
        .map(
            span ->
                switch (span.kind()) {
                  case CODE -> span.text();
                  case QUOTED -> "<" + span.text() + ">";
                  case COMMENT -> "{" + span.text() + "}";
                })
        .collect(joining());
  }
}
