import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.EdECPrivateKeySpec;
import java.security.spec.NamedParameterSpec;

/** A starter adapter. Replace the body of eddsaSign with a call to your library, then add operations. */
public final class Adapter {
    static byte[] eddsaSign(byte[] secret, byte[] message) throws Exception {
        var key = new EdECPrivateKeySpec(NamedParameterSpec.ED25519, secret);
        var signer = Signature.getInstance("Ed25519");
        signer.initSign(KeyFactory.getInstance("Ed25519").generatePrivate(key));
        signer.update(message);
        return signer.sign();
    }

    public static void main(String[] arguments) throws Exception {
        Protocol.serve("my-library", "0.1", "{\"Ed25519\": [\"eddsa_sign\"]}", (request, inputs) ->
            switch (request.text("op")) {
                case "eddsa_sign" -> eddsaSign(inputs.bytes("private"), inputs.bytes("msg"));
                default -> throw new UnsupportedOperationException("not written yet");
            });
    }
}
