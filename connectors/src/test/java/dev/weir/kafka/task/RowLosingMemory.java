package dev.weir.kafka.task;

/** Loses a row from each run of messages that has waited, as a fault between the halves of a record's path would. */
public final class RowLosingMemory extends WaitingMemory {
    public RowLosingMemory() {
        super(Long.MAX_VALUE);
    }

    @Override
    public void remove(HeldMessages messages) {
        super.remove(messages);
        if (!messages.rows.isEmpty()) {
            messages.rows.remove(0);
        }
    }
}
