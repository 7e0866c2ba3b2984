package io.rowsync.sink.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Random rewinds and detours over a log with gaps, against a consumer that acts as Connect's. */
class CursorTest {

  @Property(seed = "1", tries = 300)
  void nothingIsSkippedAndNoCommitPassesAnUnwrittenRecord(@ForAll long seed) {
    var random = new Random(seed);
    var log = new TreeSet<Long>();
    for (long offset = 0;
        log.size() < 60;
        offset += random.nextInt(10) == 0 ? 6000 : 1 + random.nextInt(2)) {
      log.add(offset);
    }
    var cursor = new Cursor();
    var written = new TreeSet<Long>();
    var wanted = new TreeSet<Long>();
    long position = 0;
    long seek = Cursor.UNKNOWN;
    int disturbances = 6;

    for (int round = 0;
        disturbances > 0 || !cursor.hasReturned() || position <= log.last();
        round++) {
      assertThat(round).isLessThan(2000);
      position = seek == Cursor.UNKNOWN ? position : seek;
      cursor.beginBatch();
      for (long offset : log.tailSet(position).stream().limit(random.nextInt(5)).toList()) {
        if (cursor.isInTurn(offset)) {
          assertThat(written).containsAll(log.headSet(offset));
          assertThat(written.add(offset)).isTrue();
        }
        wanted.remove(offset);
        position = offset + 1;
      }
      if (disturbances > 0 && !written.isEmpty() && random.nextInt(6) == 0) {
        disturbances--;
        List<Long> some = written.stream().filter(offset -> random.nextInt(8) == 0).toList();
        if (random.nextBoolean() && !some.isEmpty()) {
          written.tailSet(some.get(0)).clear();
          wanted.clear();
          cursor.rewind(some.get(0));
        } else if (!cursor.isOnDetour()) {
          wanted.addAll(some);
          cursor.visit(some);
        }
      }
      seek = cursor.takeSeek();
      if (random.nextBoolean()) {
        assertThat(written).containsAll(log.headSet(cursor.committable(position, Long.MAX_VALUE)));
      }
    }

    assertThat(written).isEqualTo(log);
    assertThat(wanted).isEmpty();
  }

  @Test
  void aTopicThatStartsOverDuringADetourIsReadInTurn() {
    var cursor = new Cursor();
    cursor.committable(500, Long.MAX_VALUE);
    cursor.visit(List.of(400L));
    assertThat(cursor.takeSeek()).isEqualTo(400);
    cursor.beginBatch();

    assertThat(cursor.isInTurn(0)).isTrue();
    assertThat(cursor.committable(1, Long.MAX_VALUE)).isOne();
    assertThat(cursor.hasReturned()).isTrue();
  }
}
