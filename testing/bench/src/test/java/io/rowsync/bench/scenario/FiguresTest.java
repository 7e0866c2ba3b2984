package io.rowsync.bench.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.bench.rig.Cpu;
import io.rowsync.bench.rig.Load;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FiguresTest {
  @Test
  void runsShowTheirMedianAndRange() {
    var runs = new Runs();
    runs.add(new Load(6_000, 1, new Cpu(0, 0, 0, 0)));
    assertThat(runs.rates()).isEqualTo("6,000");
    runs.add(new Load(6_000, 3, new Cpu(0, 0, 0, 0)));
    assertThat(runs.rates()).isEqualTo("2,000 (2,000 to 6,000)");
    runs.add(new Load(6_000, 2, new Cpu(0, 0, 0, 0)));
    assertThat(runs.rates()).isEqualTo("3,000 (2,000 to 6,000)");
  }

  @Test
  void percentilesTakeTheNearestRank() {
    double[] millis = IntStream.rangeClosed(1, 250).asDoubleStream().toArray();
    assertThat(Latency.percentile(millis, 50)).isEqualTo("125 ms");
    assertThat(Latency.percentile(millis, 99)).isEqualTo("248 ms");
    assertThat(Latency.percentile(millis, 100)).isEqualTo("250 ms");
  }
}
