package io.rowsync.source.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.source.sync.FakeTable.FakeRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Feeds, builder, ledger and sweep together, under random writes and random faults. */
class ConvergenceTest {
  private static final int KEYS = 12;
  private static final int STEPS = 400;

  /** A write that is stamped already, and commits later. A null row deletes. */
  private record Write(String key, FakeRow row, long commitAt) {}

  private static final class World {
    final Random random;
    final FakeTime time = new FakeTime();
    final boolean plain;
    final boolean coarse;
    final boolean clocksDiffer;
    final FakeTable table;
    final FakeBroker broker;
    final List<Write> open = new ArrayList<>();

    World(long seed) {
      random = new Random(new SplittableRandom(seed).nextLong());
      plain = random.nextBoolean();
      coarse = random.nextBoolean();
      clocksDiffer = random.nextBoolean();
      table = new FakeTable(plain, coarse);
      broker = new FakeBroker(1 + random.nextInt(3));
    }

    /** Few values, so that rows often return to what was sent before. */
    void write(boolean delete, long commitDelay) {
      String key = "k" + random.nextInt(KEYS);
      time.elapsedMillis++;
      long stamp = coarse ? time.elapsedMillis / 1000 : time.elapsedMillis;
      String id = plain ? key : "id" + random.nextInt(KEYS + 4);
      String routing = plain ? "" : List.of("", "a", "b").get(random.nextInt(3));
      if (open.stream().noneMatch(other -> other.key().equals(key))) {
        open.add(
            new Write(
                key,
                delete ? null : new FakeRow(id, routing, random.nextInt(3), stamp),
                time.elapsedMillis + commitDelay));
      }
    }

    void commitUpTo(long millis) {
      for (Write write : open) {
        if (write.commitAt() <= millis && write.row() == null) {
          table.rows.remove(write.key());
        } else if (write.commitAt() <= millis && !breaksUniqueId(write)) {
          table.rows.put(write.key(), write.row());
        }
      }
      open.removeIf(write -> write.commitAt() <= millis);
    }

    private boolean breaksUniqueId(Write write) {
      return table.rows.entrySet().stream()
          .anyMatch(
              row ->
                  !row.getKey().equals(write.key())
                      && row.getValue().id().equals(write.row().id()));
    }
  }

  @Property(tries = 300, seed = "1", shrinking = ShrinkingMode.OFF)
  void topicAndIndexEndEqualToTheQueryAndThenStayQuiet(@ForAll long seed) {
    World world = new World(seed);
    Random random = world.random;
    world.table.fails = () -> random.nextInt(25) == 0;
    try (FakeWorker worker = new FakeWorker(world.table, world.broker, world.time, 5)) {
      for (int step = 0; step < STEPS; step++) {
        act(world, worker);
        world.commitUpTo(world.time.elapsedMillis);
      }
      world.commitUpTo(Long.MAX_VALUE);

      worker.writeZombieRecords(Integer.MAX_VALUE);
      worker.runWithoutFailures(15_000);

      assertThat(world.broker.replayed()).isEqualTo(world.table.expected());
      assertThat(world.broker.indices())
          .allSatisfy(index -> assertThat(index).isEqualTo(world.table.expected()));

      long written = world.broker.written;
      worker.restartCleanly();
      worker.runWithoutFailures(8000);
      assertThat(world.broker.written).as("records after an idle restart").isEqualTo(written);
    }
  }

  @Example
  void aRepeatedRequestThatLandsAfterRestartsAndCompactionIsUndone() {
    topicAndIndexEndEqualToTheQueryAndThenStayQuiet(354);
  }

  @Property(tries = 200, seed = "2", shrinking = ShrinkingMode.OFF)
  void pollingAloneFindsCommitsThatAreLateByLessThanTheLookback(@ForAll long seed) {
    World world = new World(seed);
    try (FakeWorker worker = new FakeWorker(world.table, world.broker, world.time, 0)) {
      worker.runWithoutFailures(100);
      for (int step = 0; step < 60; step++) {
        for (int burst = world.random.nextInt(5) == 0 ? 10 : 1; burst > 0; burst--) {
          world.write(false, world.random.nextInt(1200));
        }
        worker.runWithoutFailures(world.random.nextInt(400));
        world.commitUpTo(world.time.elapsedMillis);
      }
      world.commitUpTo(Long.MAX_VALUE);
      worker.runWithoutFailures(4000);

      assertThat(world.broker.replayed()).isEqualTo(world.table.expected());
    }
  }

  private static void act(World world, FakeWorker worker) {
    Random random = world.random;
    int roll = random.nextInt(100);
    if (roll < 20) {
      world.write(random.nextInt(4) == 0, random.nextInt(5) == 0 ? random.nextInt(20_000) : 0);
    } else if (roll < 58) {
      world.time.elapsedMillis += random.nextInt(300);
      worker.round();
    } else if (roll < 61) {
      worker.writeOneTwice();
    } else if (roll < 78) {
      worker.write(1 + random.nextInt(6));
    } else if (roll < 85) {
      worker.commitOffsets();
    } else if (roll < 90) {
      worker.writeZombieRecords(1 + random.nextInt(2));
    } else if (roll < 93) {
      if (world.clocksDiffer) {
        // A version from a faster clock is outranked only if some task reads it before it is gone.
        worker.runWithoutFailures(2000);
      }
      world.broker.compact();
    } else if (roll < 95) {
      worker.dropOneDocument();
    } else if (roll < 98) {
      world.time.elapsedMillis++;
      world.time.skewMillis = world.clocksDiffer ? random.nextInt(60_000) - 30_000 : 0;
      List.<Runnable>of(
              worker::crash,
              worker::becomeZombie,
              worker::becomeZombie,
              worker::crashInTransaction,
              worker::restartCleanly,
              worker::resetOffsets)
          .get(random.nextInt(6))
          .run();
    }
  }
}
