package io.rowsync.cli.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"=1+1", "+1", "-1+2", "@SUM(A1)", "\tx", "\r=1", " =1", "\n=1", "\uFEFF=1", "＝1"})
  void textThatCouldBeAFormulaIsMarkedAsText(String text) {
    assertThat(Csv.cell(text)).isIn("'" + text, "\"'" + text + "\"");
  }

  @Test
  void otherValuesStayAsTheyAre() {
    assertThat(Csv.cell(new BigDecimal("-0.000000100"))).isEqualTo("-0.000000100");
    assertThat(Csv.cell(new BigDecimal("-1e400"))).isEqualTo("-1E+400");
    assertThat(Csv.cell("-12.5")).isEqualTo("-12.5");
    assertThat(Csv.cell("a=b")).isEqualTo("a=b");
    assertThat(Csv.cell("two\nlines")).isEqualTo("\"two\nlines\"");
    assertThat(Csv.cell(List.of("a", true))).isEqualTo("\"[\"\"a\"\",true]\"");
  }
}
