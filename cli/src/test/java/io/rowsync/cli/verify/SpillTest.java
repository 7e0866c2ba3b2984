package io.rowsync.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.cli.spill.Spill;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpillTest {
  @Test
  void givesEveryItemBackInEvenParts() {
    int count = 300_000;
    List<Sighting> added = new ArrayList<>();
    List<Sighting> read = new ArrayList<>();
    var sizes = new IntSummaryStatistics();
    try (var spill = new Spill<>(Sighting::read)) {
      for (int i = 0; i < count; i++) {
        String key = i % 1000 == 0 ? "😀é".repeat(i / 100 + 1) : "" + i;
        added.add(new Sighting("" + i, i % 2 == 0 ? "" : "r", i, i, i % 3 - 1, key));
      }
      added.forEach(spill::add);
      for (int part = 0; part < Spill.PARTS; part++) {
        int before = read.size();
        spill.read(part, read::add);
        sizes.accept(read.size() - before);
      }
    }

    read.sort(Comparator.comparingLong(Sighting::hash));
    assertThat(read.equals(added)).isTrue();
    assertThat(sizes.getMax()).isLessThan(2 * count / Spill.PARTS);
  }
}
