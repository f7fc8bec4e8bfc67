package org.ladle.core.row;

/** The hosts' value types, each with the Java class of its decoded values. */
public enum FieldType {
  /** {@code String}. */
  STRING,
  /** {@code Long}. */
  INTEGER,
  /** {@code Double}. */
  NUMBER,
  /** {@code BigDecimal}. */
  BIG_NUMBER,
  /** {@code Boolean}. */
  BOOLEAN,
  /** {@code java.util.Date}; a {@code java.sql.Timestamp} with its nanoseconds may turn up. */
  DATE,
  /** {@code java.sql.Timestamp}. */
  TIMESTAMP,
  /** {@code byte[]}. */
  BINARY,
  /** {@code InetAddress}. */
  INET,
  /** Anything else that a host or one of its plugins defines. */
  OTHER
}
