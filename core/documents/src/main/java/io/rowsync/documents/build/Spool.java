package io.rowsync.documents.build;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rowsync.database.Row;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows in a temporary file: all are added, and then taken in the same order. The file goes when it
 * is closed or the process ends.
 */
final class Spool implements AutoCloseable {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int NULL_LENGTH = -1;

  private final int width;
  private final FileChannel file;
  private final DataOutputStream out;
  private @Nullable DataInputStream in;
  private long rowsLeft;

  Spool(Path folder, int width) {
    this.width = width;
    try {
      Path path = Files.createTempFile(Files.createDirectories(folder), "rowsync-rows-", ".bin");
      file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out =
        new DataOutputStream(
            new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
  }

  void add(Row row) {
    try {
      for (int i = 0; i < width; i++) {
        byte[] cell = row.bytes(i);
        out.writeInt(cell == null ? NULL_LENGTH : cell.length);
        if (cell != null) {
          out.write(cell);
        }
      }
      rowsLeft++;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isEmpty() {
    return rowsLeft == 0;
  }

  /** The next rows, until either limit is reached. */
  List<Row> take(int mostRows, long mostBytes) {
    List<Row> rows = new ArrayList<>();
    try {
      for (long bytes = 0; !isEmpty() && rows.size() < mostRows && bytes < mostBytes; rowsLeft--) {
        Row row = read(input());
        bytes += row.weight();
        rows.add(row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataInputStream input() throws IOException {
    if (in == null) {
      out.flush();
      in =
          new DataInputStream(
              new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
    }
    return in;
  }

  private Row read(DataInputStream input) throws IOException {
    byte[] @Nullable [] cells = new byte[width][];
    for (int i = 0; i < width; i++) {
      int length = input.readInt();
      if (length != NULL_LENGTH) {
        cells[i] = new byte[length];
        input.readFully(cells[i]);
      }
    }
    return new Row(cells);
  }
}
