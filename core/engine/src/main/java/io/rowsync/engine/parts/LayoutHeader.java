package io.rowsync.engine.parts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Names the layout under which a record got its partition. A record without one has no header. */
public final class LayoutHeader {
  public static final String NAME = "rowsync.layout";
  private static final String PREFIX = "rl1_";

  private LayoutHeader() {}

  public static String of(Layout layout) {
    return PREFIX + layout.id();
  }

  /** A header converter may have wrapped the value. */
  public static boolean names(Headers headers, @Nullable Layout layout) {
    Header header = headers.lastHeader(NAME);
    if (header == null || header.value() == null) {
      return layout == null;
    }
    return layout != null && new String(header.value(), ISO_8859_1).contains(of(layout));
  }
}
