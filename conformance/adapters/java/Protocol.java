import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** curveproof's adapter protocol on stdin and stdout. Log to stderr only. */
final class Protocol {
    /** The JDK has no JSON parser. Patterns are enough, since no value that is read has an escape. */
    private static final Pattern MEMBER = Pattern.compile("\"(\\w+)\"\\s*:\\s*\"([^\"]*)\"");
    private static final Pattern CASE = Pattern.compile("\\{[^}]*}");
    private static final Pattern TIMED = Pattern.compile("\"timed\"\\s*:\\s*true");

    private static long started;

    /** The strings in an object, at any depth. Of two with one name, the first counts. */
    static final class Json {
        private final Map<String, String> texts = new HashMap<>();
        private final Map<String, byte[]> decoded = new HashMap<>();

        Json(String source) {
            for (Matcher member = MEMBER.matcher(source); member.find(); ) {
                texts.putIfAbsent(member.group(1), member.group(2));
            }
        }

        /** In a case, every value is hex but that of "hash". */
        static Json ofCase(String source) {
            Json inputs = new Json(source);
            inputs.texts.forEach((name, text) -> {
                if (!name.equals("hash")) {
                    inputs.decoded.put(name, HexFormat.of().parseHex(text));
                }
            });
            return inputs;
        }

        String text(String name) {
            return texts.get(name);
        }

        byte[] bytes(String name) {
            return decoded.get(name);
        }
    }

    static final class Skip extends Exception {
        Skip(String reason) {
            super(reason);
        }
    }

    interface Library {
        /**
         * Returns bytes or a Boolean. `request` has "op", "curve" and the curve's parameters.
         * A GeneralSecurityException is a rejection, and any other exception but Skip is an error.
         */
        Object run(Json request, Json inputs) throws Exception;
    }

    /** `outcome` is what the library returned or threw. */
    private record Call(Object outcome, long ns) {}

    /** `supports` is a JSON object. */
    static void serve(String name, String version, String supports, Library library) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null; ) {
            Json request = new Json(line);
            if (request.text("op").equals("hello")) {
                String hello = "{\"name\":\"%s\",\"version\":\"%s\",\"supports\":%s,\"timing\":true}%n";
                System.out.printf(hello, name, version, supports);
                continue;
            }
            // All cases are read before any is run, so that reading one cannot affect its time.
            int start = line.indexOf("\"cases\"");
            Matcher found = CASE.matcher(line.substring(start, line.indexOf(']', start)));
            List<Json> cases = found.results().map(each -> Json.ofCase(each.group())).toList();
            List<Call> calls = cases.stream().map(inputs -> call(library, request, inputs)).toList();
            boolean timed = TIMED.matcher(line).find();
            StringJoiner results = new StringJoiner(",", "{\"results\":[", "]}");
            for (Call call : calls) {
                results.add("{" + result(call.outcome()) + (timed ? ",\"ns\":" + call.ns() : "") + "}");
            }
            System.out.println(results);
        }
    }

    /** An operation may call this, to keep what it has done so far out of `curveproof timing`. */
    static void startClock() {
        started = System.nanoTime();
    }

    private static Call call(Library library, Json request, Json inputs) {
        startClock();
        Object outcome;
        try {
            outcome = library.run(request, inputs);
        } catch (Exception error) {
            outcome = error;
        }
        return new Call(outcome, System.nanoTime() - started);
    }

    private static String result(Object outcome) {
        if (outcome instanceof Exception error) {
            // A method that may not throw a checked exception wraps its refusal.
            Throwable cause = error instanceof IllegalStateException ? error.getCause() : error;
            String kind = error instanceof Skip ? "skip" : cause instanceof GeneralSecurityException ? "reject" : "error";
            return "\"" + kind + "\":\"" + error.toString().replaceAll("[^ -~]|[\"\\\\]", " ") + "\"";
        }
        return "\"out\":" + (outcome instanceof byte[] bytes ? '"' + HexFormat.of().formatHex(bytes) + '"' : outcome);
    }
}
