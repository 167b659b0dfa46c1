package dev.tidemark.engine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.schema.TableName;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PeerTest {
  @Test
  void aLedgerFromBeforeAnUploadShowsTheColumnsOfThatTime() {
    TableLedger beforeFirst = table();
    TableLedger beforeSecond = table();
    TableLedger current = table();
    new Peer().noteUpload(beforeSecond, Set.of(7), true);
    Peer peer = new Peer();
    peer.noteUpload(current, Set.of(7), true);
    peer.noteUpload(current, Set.of(7, 8), true);

    assertThat(peer.uploadedColumns(beforeFirst)).isEmpty();
    assertThat(peer.uploadedColumns(beforeSecond)).containsExactly(7);
    assertThat(peer.uploadedColumns(current)).containsExactlyInAnyOrder(7, 8);
  }

  private static TableLedger table() {
    return new TableLedger(new TableName("", "item"), 1, 0);
  }
}
