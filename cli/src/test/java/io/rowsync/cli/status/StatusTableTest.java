package io.rowsync.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.cli.status.Row.State;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatusTableTest {
  @Test
  void showsProgressLagAndEachCauseOnce() {
    List<Row> rows =
        List.of(
            new Row("shop", "item", State.LOADING, "t", 2500L, 10_000L, 0L, 1200L, null, List.of()),
            new Row(
                "shop", "tag", State.RETRYING, "u", 7L, null, 42L, 0L, "No connection", List.of()),
            new Row(
                "shop",
                "user",
                State.RETRYING,
                "v",
                9L,
                null,
                42L,
                null,
                "No connection",
                List.of()),
            new Row("sink", null, State.RUNNING, null, null, null, null, null, null, List.of()));

    assertThat(StatusTable.format(rows))
        .isEqualTo(
            """
            CONNECTOR  DOCUMENT  STATE     ROWS                         BEHIND  WAITING
            shop       item      loading   2,500 of about 10,000 (25%)  0 s     1,200
            shop       tag       retrying  7                            42 s    0
            shop       user      retrying  9                            42 s    -
            sink       -         running   -                            -       -

            shop: No connection
            """);
  }
}
