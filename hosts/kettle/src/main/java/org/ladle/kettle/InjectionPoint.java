package org.ladle.kettle;

import static java.util.stream.Collectors.toList;

import java.util.List;
import org.ladle.core.setting.Form;
import org.ladle.host.InjectedSetting;

/** {@link InjectedSetting} by the name that it was released under. */
public final class InjectionPoint extends InjectedSetting {
  private InjectionPoint(InjectedSetting same) {
    super(same);
  }

  public static List<InjectionPoint> all(Form form) {
    return InjectedSetting.of(form).stream().map(InjectionPoint::new).collect(toList());
  }
}
