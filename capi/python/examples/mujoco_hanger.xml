<mujoco model="hanger on five actuators">
  <compiler angle="radian"/>
  <option timestep="0.0016666666666666668" integrator="implicitfast"/>
  <visual>
    <global offwidth="1280" offheight="960" azimuth="110" elevation="-25"/>
    <headlight ambient="0.35 0.35 0.35" diffuse="0.45 0.45 0.45"/>
  </visual>
  <statistic center="0 0.1 0.4" extent="1"/>

  <default>
    <default class="pad"><geom type="sphere" size="0.015" friction="0.3" rgba="0.9 0.6 0.25 1"/></default>
    <default class="wire"><geom type="capsule" size="0.003" friction="0.3" rgba="0.75 0.75 0.75 1"/></default>
    <default class="hand"><geom size="0.012" contype="0" conaffinity="0" rgba="0.85 0.25 0.2 1"/></default>
  </default>

  <worldbody>
    <light pos="0.6 -1.2 2.5" dir="-0.24 0.48 -1" diffuse="0.5 0.5 0.5"/>
    <geom name="table" type="plane" size="1.2 1.2 0.1" friction="0.5" rgba="0.8 0.76 0.68 1"/>

    <!-- Its own weight is compensated, so only the shirt makes it sag. The armatures are the drives' inertia. -->
    <body name="hanger" gravcomp="1">
      <inertial pos="0 0 -0.02" mass="0.15" diaginertia="0.0002 0.002 0.0019"/>
      <joint name="x" type="slide" axis="1 0 0" armature="0.5"/>
      <joint name="y" type="slide" axis="0 1 0" armature="0.5"/>
      <joint name="z" type="slide" axis="0 0 1" armature="0.5"/>
      <joint name="lean" axis="1 0 0" armature="0.005"/>
      <joint name="tilt" axis="0 1 0" armature="0.005"/>
      <geom name="pad_right1" class="pad" pos="-0.0211 0 -0.0074"/>
      <geom name="pad_right2" class="pad" pos="-0.0422 0 -0.0148"/>
      <geom name="pad_right3" class="pad" pos="-0.0633 0 -0.0222"/>
      <geom name="pad_right4" class="pad" pos="-0.0844 0 -0.0296"/>
      <geom name="pad_right5" class="pad" pos="-0.1056 0 -0.0369"/>
      <geom name="pad_right6" class="pad" pos="-0.1267 0 -0.0443"/>
      <geom name="pad_right7" class="pad" pos="-0.1478 0 -0.0517"/>
      <geom name="pad_right8" class="pad" pos="-0.1689 0 -0.0591"/>
      <geom name="pad_right9" class="pad" pos="-0.1900 0 -0.0665"/>
      <geom name="pad_left1" class="pad" pos="0.0211 0 -0.0074"/>
      <geom name="pad_left2" class="pad" pos="0.0422 0 -0.0148"/>
      <geom name="pad_left3" class="pad" pos="0.0633 0 -0.0222"/>
      <geom name="pad_left4" class="pad" pos="0.0844 0 -0.0296"/>
      <geom name="pad_left5" class="pad" pos="0.1056 0 -0.0369"/>
      <geom name="pad_left6" class="pad" pos="0.1267 0 -0.0443"/>
      <geom name="pad_left7" class="pad" pos="0.1478 0 -0.0517"/>
      <geom name="pad_left8" class="pad" pos="0.1689 0 -0.0591"/>
      <geom name="pad_left9" class="pad" pos="0.1900 0 -0.0665"/>
      <geom class="wire" fromto="0 0 0 -0.19 0 -0.0665"/>
      <geom class="wire" fromto="0 0 0 0.19 0 -0.0665"/>
      <geom class="wire" fromto="0 0 0 0 0 0.06"/>
      <geom name="hook0" class="wire" fromto="0.0000 0 0.0600 0.0177 0 0.0673"/>
      <geom name="hook1" class="wire" fromto="0.0177 0 0.0673 0.0250 0 0.0850"/>
      <geom name="hook2" class="wire" fromto="0.0250 0 0.0850 0.0177 0 0.1027"/>
      <geom name="hook3" class="wire" fromto="0.0177 0 0.1027 0.0000 0 0.1100"/>
      <geom name="hook4" class="wire" fromto="0.0000 0 0.1100 -0.0177 0 0.1027"/>
      <geom name="hook5" class="wire" fromto="-0.0177 0 0.1027 -0.0250 0 0.0850"/>
    </body>

    <body name="first_hand" mocap="true"><geom class="hand"/></body>
    <body name="second_hand" mocap="true" pos="-0.25 0.25 0.2"><geom class="hand"/></body>
  </worldbody>

  <actuator>
    <position name="x" joint="x" kp="2000" kv="60"/>
    <position name="y" joint="y" kp="2000" kv="60"/>
    <position name="z" joint="z" kp="1000" kv="50"/>
    <position name="lean" joint="lean" kp="20" kv="0.6"/>
    <position name="tilt" joint="tilt" kp="20" kv="0.6"/>
  </actuator>

  <keyframe>
    <key name="start" qpos="-0.15 0.55 0.25 -1.3 0.62" ctrl="-0.15 0.55 0.25 -1.3 0.62"/>
  </keyframe>
</mujoco>
