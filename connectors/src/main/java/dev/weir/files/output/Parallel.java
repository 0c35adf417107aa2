package dev.weir.files.output;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Runs work on files on threads of its own. */
final class Parallel {
    private Parallel() {}

    /** Works through a list. After a failure no more items are started, and it is thrown once those under way have ended. */
    static <T> void forEach(List<T> items, int threads, Consumer<T> action) {
        AtomicInteger next = new AtomicInteger();
        Runnable worker = () -> {
            try {
                for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
                    action.accept(items.get(i));
                }
            } finally {
                next.set(items.size());
            }
        };
        CompletableFuture<?>[] workers = new CompletableFuture<?>[Math.min(threads, items.size())];
        Arrays.setAll(workers, i -> start(worker, i));
        await(CompletableFuture.allOf(workers));
    }

    static CompletableFuture<Void> start(Runnable work, int threadNumber) {
        return CompletableFuture.runAsync(work, task -> new Thread(task, "weir-files-" + threadNumber).start());
    }

    /** Throws what the work has thrown. */
    static void await(CompletableFuture<Void> work) {
        try {
            work.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
