package io.rowsync.bench.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldKindTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LONG    | 7                       | 7                     | true
          LONG    | 7                       | 8                     | false
          DOUBLE  | 12.50                   | 12.5                  | true
          DOUBLE  | 12.50                   | "BOI="                | false
          DATE    | 2024-01-01T00:00:01.000 | "2024-01-01T00:00:01" | true
          DATE    | 2024-01-01T00:00:01     | 1704067201000         | true
          DATE    | 2024-01-01T00:00:01     | 1704070801000         | false
          KEYWORD |                         | null                  | true
          KEYWORD |                         | ""                    | false
          KEYWORD | a                       | null                  | false
          TEXT    | a;b                     | ["a","b"]             | true
          TEXT    | a;b                     | [{"x":"a"},{"x":"b"}] | true
          TEXT    | a;b                     | ["b","a"]             | false
          """)
  void comparesValuesAndNotTheirForms(FieldKind kind, String column, String json, boolean equal) {
    assertThat(kind.matches(column, Json.parse(json))).isEqualTo(equal);
  }
}
