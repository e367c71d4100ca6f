import static net.bytebuddy.matcher.ElementMatchers.*;

import java.net.URI;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.asm.Advice;

/// Byte Buddy retransforms a hot class of the program and one of the library, and then undoes that.
public class Advised {
    static class Greeter {
        String greet() {
            return "hello";
        }
    }

    static class Shout {
        @Advice.OnMethodExit
        static void exit(@Advice.Return(readOnly = false) String result) {
            result = result.toUpperCase();
        }
    }

    static void show(Greeter greeter, URI uri) {
        int length = 0;
        for (int i = 0; i < 50_000; i++) length += greeter.greet().indexOf('L');
        System.out.println(greeter.greet() + " " + uri.getHost() + " " + length);
    }

    public static void main(String[] arguments) {
        Greeter greeter = new Greeter();
        URI uri = URI.create("http://example.org/");
        show(greeter, uri);
        var instrumentation = ByteBuddyAgent.getInstrumentation();
        var transformer = new AgentBuilder.Default()
            .disableClassFormatChanges()
            .with(AgentBuilder.RedefinitionStrategy.RETRANSFORMATION)
            .with(AgentBuilder.Listener.StreamWriting.toSystemOut().withErrorsOnly())
            .ignore(none())
            .type(is(Greeter.class).or(is(URI.class)))
            .transform((builder, type, loader, module, domain) ->
                builder.visit(Advice.to(Shout.class).on(named("greet").or(named("getHost")))))
            .installOn(instrumentation);
        show(greeter, uri);
        transformer.reset(instrumentation, AgentBuilder.RedefinitionStrategy.RETRANSFORMATION);
        show(greeter, uri);
    }
}
