package io.rowsync.elasticsearch;

import org.apache.hc.core5.http.message.BasicHeader;

/** A header whose value stays out of the HTTP client's debug log, which prints every header. */
final class SecretHeader extends BasicHeader {
  private static final long serialVersionUID = 1;

  SecretHeader(String name, String value) {
    super(name, value, true);
  }

  @Override
  public String toString() {
    return getName() + ": [hidden]";
  }
}
