<mujoco model="arm with a parallel gripper">
  <compiler angle="radian"/>
  <option timestep="0.001" integrator="implicitfast"/>
  <visual>
    <global offwidth="1280" offheight="960" azimuth="110" elevation="-20"/>
    <headlight ambient="0.35 0.35 0.35" diffuse="0.45 0.45 0.45"/>
  </visual>
  <statistic center="0 0.1 0.15" extent="0.6"/>

  <default>
    <default class="link">
      <geom type="capsule" rgba="0.85 0.85 0.85 1" density="700"/>
      <joint axis="0 1 0" armature="0.05"/>
      <position kp="2000" kv="40"/>
    </default>
    <default class="finger">
      <geom type="mesh" mesh="finger" mass="0.04" rgba="0.2 0.2 0.22 1"/>
      <joint type="slide" range="-0.005 0.022" damping="2"/>
    </default>
  </default>

  <asset>
    <!-- A wedge. Its gripping face is in the plane X = 0, and its tip in the plane Z = 0. -->
    <mesh name="finger" vertex="0 -0.025 0     0 0.025 0     0.008 -0.025 0     0.008 0.025 0
                                0 -0.015 0.06  0 0.015 0.06  0.016 -0.015 0.06  0.016 0.015 0.06"/>
  </asset>

  <worldbody>
    <light pos="0.4 -0.8 1.6" dir="-0.25 0.5 -1" diffuse="0.5 0.5 0.5"/>
    <geom name="table" type="box" size="0.45 0.4 0.02" pos="0 0.12 -0.02" friction="0.3" rgba="0.8 0.76 0.68 1"/>
    <geom name="pedestal" contype="0" conaffinity="0" type="cylinder" size="0.05 0.05" pos="0 0.38 0.05" rgba="0.3 0.3 0.32 1"/>

    <!-- With every joint at 0, the arm lies level along X and the gripper points down. -->
    <body name="turret" pos="0 0.38 0.15" gravcomp="1" childclass="link">
      <joint name="yaw" axis="0 0 1"/>
      <geom fromto="0 0 -0.03 0 0 0" size="0.038" rgba="0.9 0.55 0.2 1"/>
      <body name="upper_arm" gravcomp="1">
        <joint name="shoulder"/>
        <geom fromto="0 0 0 0.28 0 0" size="0.026"/>
        <body name="forearm" pos="0.28 0 0" gravcomp="1">
          <joint name="elbow"/>
          <geom type="cylinder" fromto="0 -0.032 0 0 0.032 0" size="0.032" rgba="0.9 0.55 0.2 1"/>
          <geom fromto="0 0 0 0.28 0 0" size="0.02"/>
          <body name="wrist" pos="0.28 0 0" gravcomp="1">
            <joint name="pitch"/>
            <geom fromto="0 0 0 0 0 -0.03" size="0.024" rgba="0.9 0.55 0.2 1"/>
            <body name="palm" pos="0 0 -0.07" gravcomp="1">
              <joint name="roll" axis="0 0 1"/>
              <joint name="swing"/>
              <geom type="box" size="0.04 0.02 0.012" pos="0 0 0.002"/>
              <site name="tool" pos="0 0 -0.07" size="0.001"/>
              <body name="left_finger" pos="0 0 -0.07" gravcomp="1" childclass="finger">
                <joint name="left" axis="1 0 0"/>
                <geom name="left_finger"/>
              </body>
              <body name="right_finger" pos="0 0 -0.07" quat="0 0 0 1" gravcomp="1" childclass="finger">
                <joint name="right" axis="1 0 0"/>
                <geom name="right_finger"/>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <!-- MuJoCo does not see the cloth, so its own contact between the fingers would take a share of the grip. -->
  <contact>
    <exclude body1="left_finger" body2="right_finger"/>
  </contact>

  <equality>
    <joint joint1="left" joint2="right" solref="0.004 1"/>
  </equality>

  <tendon>
    <fixed name="opening">
      <joint joint="left" coef="1"/>
      <joint joint="right" coef="1"/>
    </fixed>
  </tendon>

  <actuator>
    <position name="yaw" joint="yaw" class="link"/>
    <position name="shoulder" joint="shoulder" class="link"/>
    <position name="elbow" joint="elbow" class="link"/>
    <position name="pitch" joint="pitch" class="link"/>
    <position name="roll" joint="roll" class="link"/>
    <position name="swing" joint="swing" class="link"/>
    <position name="grip" tendon="opening" kp="1000" kv="5" forcerange="-3 3"/>
  </actuator>
</mujoco>
