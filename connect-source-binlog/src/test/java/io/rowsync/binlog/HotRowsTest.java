package io.rowsync.binlog;

import static io.rowsync.binlog.HotRows.WINDOW_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.binlog.debezium.Position;
import io.rowsync.source.feed.DirtyKeys;
import io.rowsync.source.feed.Tracer;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class HotRowsTest {
  private final HotRows hotRows = new HotRows();

  @Test
  void holdsARowFromItsThirdChangeAndLetsOthersPass() throws SQLException {
    assertThat(change(1, "hot")).containsExactly("hot");
    assertThat(change(2, "hot")).containsExactly("hot");
    assertThat(change(3, "hot", "other")).containsExactly("other");
    assertThat(change(4, "hot")).isEmpty();

    assertThat(hotRows.dueAt()).isEqualTo(1 + WINDOW_MILLIS);
    assertThat(released(WINDOW_MILLIS)).isEmpty();
    assertThat(hotRows.heldPosition()).contains(position(3));

    assertThat(released(1 + WINDOW_MILLIS)).containsExactly("hot");
    assertThat(hotRows.heldPosition()).isEmpty();
    assertThat(hotRows.dueAt()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void aRowThatKeepsChangingIsNamedOnceInEachWindowUntilItRests() throws SQLException {
    int named = 0;
    for (long now = 0; now <= 10 * WINDOW_MILLIS; now++) {
      named += released(now).size() + change(now, "hot").size();
    }
    assertThat(named).isEqualTo(2 + 10);

    assertThat(released(11 * WINDOW_MILLIS)).containsExactly("hot");
    assertThat(change(12 * WINDOW_MILLIS, "hot")).containsExactly("hot");
  }

  private List<String> change(long now, String... keys) {
    return hotRows.sift(Tracer.MAIN_TABLE, List.of(keys), position(now), now);
  }

  private List<String> released(long now) throws SQLException {
    var dirty = new DirtyKeys();
    hotRows.advance(dirty, now);
    return dirty.oldest(10);
  }

  private static Position position(long offset) {
    return new Position("1", "binlog.000001", offset, "");
  }
}
