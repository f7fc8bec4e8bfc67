package org.ladle.database.postgres;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.ladle.database.dialect.BulkCopy;
import org.ladle.database.session.Session;
import org.ladle.database.type.ColumnType;
import org.ladle.database.type.ColumnType.Family;
import org.ladle.database.type.CopyLine;
import org.ladle.database.type.Hex;

/**
 * COPY in both directions, in its text and its binary format; or statements in place of the text.
 */
final class Copy implements BulkCopy {
  private static final String BINARY = " (FORMAT binary)";

  private static final byte SIGNATURE = 'P';
  private static final int HEADER_BYTES = 19;

  private final Session session;
  private final PostgresProtocol protocol;

  Copy(Session session, PostgresProtocol protocol) {
    this.session = session;
    this.protocol = protocol;
  }

  @Override
  public Sink lines(String tableAndColumns) {
    return copier().isPresent()
        ? in(tableAndColumns, "")
        : new InsertSink(session, tableAndColumns);
  }

  @Override
  public Sink binary(String tableAndColumns) {
    return in(tableAndColumns, BINARY);
  }

  /** Other types may have no binary form, or one that holds the ids of one database's objects. */
  @Override
  public boolean sharesBinaryForm(BulkCopy other, List<ColumnType> types) {
    return other instanceof Copy
        && ((Copy) other).copier().isPresent()
        && copier().isPresent()
        && types.stream()
            .allMatch(
                type ->
                    type.isBuiltIn()
                        && (type.family() != Family.OTHER
                            || type.is("uuid", "json", "jsonb", "interval")));
  }

  long readLines(String query, List<ColumnType> types, Consumer<byte[]> lines) {
    return copier().isPresent()
        ? out(query, "", lines)
        : checked(new ResultLines(session, protocol.server).read(query, types, lines));
  }

  /** Reads a query's one column of bytes, which is never NULL. COPY spares them the hex form. */
  void readBytes(String query, Consumer<ByteBuffer> values) {
    if (!copier().isPresent()) {
      readLines(
          query,
          Collections.singletonList(ColumnType.BYTEA),
          line ->
              values.accept(
                  ByteBuffer.wrap(Hex.decode(String.valueOf(CopyLine.cells(line).get(0))))));
      return;
    }
    readBinary(
        query,
        piece -> {
          // Each piece is a row or the end mark, and the first has the header before that.
          int start = (piece[0] == SIGNATURE ? HEADER_BYTES : 0) + Short.BYTES + Integer.BYTES;
          if (start <= piece.length) {
            values.accept(ByteBuffer.wrap(piece, start, piece.length - start));
          }
        });
  }

  @Override
  public long readBinary(String query, Consumer<byte[]> pieces) {
    return out(query, BINARY, pieces);
  }

  private Sink in(String tableAndColumns, String options) {
    return copier()
        .get()
        .copyIn(session.link(), "COPY " + tableAndColumns + " FROM STDIN" + options);
  }

  private long out(String query, String options, Consumer<byte[]> pieces) {
    String statement = "COPY (" + query + "\n) TO STDOUT" + options;
    return checked(session.link().stream(each -> copier().get().copyOut(statement, each), pieces));
  }

  private long checked(long rows) {
    if (protocol.pinsTables) {
      new TableFiles(session, protocol.server).requireUnreplaced();
    }
    return rows;
  }

  private Optional<PgJdbc> copier() {
    return protocol.server.copier();
  }
}
