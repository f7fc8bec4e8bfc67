import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.pentaho.di.cluster.SlaveServer;
import org.pentaho.di.core.KettleClientEnvironment;
import org.pentaho.di.core.KettleEnvironment;
import org.pentaho.di.www.Carte;
import org.pentaho.di.www.CarteSingleton;
import org.pentaho.di.www.SlaveServerConfig;
import org.pentaho.di.www.SocketRepository;
import org.pentaho.di.www.SocketRepositoryEntry;

/**
 * Starts Carte as carte.sh does, but for one thing: Carte opens a cluster's row sockets on every
 * interface, without a password, and has no setting for that. Here they stay on loopback.
 * Arguments: the port, the user and the password.
 */
public final class LoopbackCarte {
  private static final String LOOPBACK = "127.0.0.1";

  public static void main(String[] arguments) throws Exception {
    KettleClientEnvironment.getInstance().setClient(KettleClientEnvironment.ClientType.CARTE);
    KettleEnvironment.init();
    SlaveServerConfig config =
        new SlaveServerConfig(
            new SlaveServer("carte", LOOPBACK, arguments[0], arguments[1], arguments[2]));
    CarteSingleton.setSlaveServerConfig(config);
    CarteSingleton carte = CarteSingleton.getInstance();
    carte.setSocketRepository(
        new SocketRepository(carte.getLog()) {
          @Override
          public synchronized ServerSocket openServerSocket(int port, String user)
              throws IOException {
            SocketRepositoryEntry known = getSocketMap().get(port);
            if (known == null || known.getServerSocket().isClosed()) {
              ServerSocket socket = new ServerSocket(port, 0, InetAddress.getByName(LOOPBACK));
              getSocketMap().put(port, new SocketRepositoryEntry(port, socket, false, user));
            }
            return super.openServerSocket(port, user);
          }
        });
    Carte.runCarte(config);
  }
}
