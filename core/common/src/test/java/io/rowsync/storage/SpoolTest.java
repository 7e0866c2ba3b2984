package io.rowsync.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  @TempDir Path folder;

  @Test
  void eachPartGivesItsRecordsBackInOrderAndNoFileIsLeft() {
    Random random = new Random(1);
    List<List<Object[]>> parts = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    try (Spool spool = new Spool(TempFolder.ofSource(folder))) {
      for (int i = 0; i < 20_000; i++) {
        byte[] bytes =
            new byte[random.nextInt(i % 5000 == 0 ? 3_000_000 : i % 50 == 0 ? 9000 : 50)];
        random.nextBytes(bytes);
        Object[] record = {i, random.nextLong(), "😀é" + i, null, bytes, new Object[] {true, ""}};
        int part = random.nextInt(2);
        parts.get(part).add(record);
        spool.add(part, record);
      }

      for (int part = 0; part < parts.size(); part++) {
        List<Object[]> read = new ArrayList<>();
        spool.read(part).forEachRemaining(read::add);
        assertThat(Arrays.deepEquals(read.toArray(), parts.get(part).toArray())).isTrue();
      }
      assertThat(folder).isEmptyDirectory();
    }
  }
}
