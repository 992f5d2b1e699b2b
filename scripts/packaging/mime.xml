<?xml version="1.0" encoding="UTF-8"?>
<!--
  The types of the games' files. A name that other programs use too, such as *.bin, *.zs or *.bnk,
  is no glob here, and a magic that is a word includes bytes that text does not have.
-->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!--
    An entry that names inode/directory becomes the default for folders wherever none is set, if it
    is in an earlier prefix than the file manager's or sorts before it. One that names a parent of
    that type is offered too, but after all that name the type itself.
  -->
  <mime-type type="inode/x-corefs-source">
    <comment>folder that corefs can mount</comment>
  </mime-type>
  <mime-type type="inode/directory">
    <sub-class-of type="inode/x-corefs-source"/>
  </mime-type>

  <!-- Horizon's cores have no magic. -->
  <mime-type type="application/x-decima-core">
    <comment>Decima core</comment>
    <generic-icon name="package-x-generic"/>
    <glob pattern="*.core"/>
    <magic>
      <match type="string" offset="0" value="\x83\xC1\x10\xCB"/>
      <match type="string" offset="0" value="RTTIBin&lt;"/>
    </magic>
  </mime-type>
  <!--
    Content is looked at only where several types claim a name, so these two claim *.core for core
    dumps and for text. A glob on text/plain itself could become its preferred suffix.
  -->
  <mime-type type="application/x-core">
    <glob pattern="*.core"/>
    <!-- At 80, it also outranks a glob for the mimetype command, which xdg-mime may run. -->
    <magic priority="80">
      <match type="string" offset="0" value="\x7FELF">
        <match type="string" offset="16" value="\x04\x00"/>
        <match type="string" offset="16" value="\x00\x04"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="text/x-core-text">
    <comment>plain text document</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.core"/>
  </mime-type>

  <mime-type type="application/x-decima-pack">
    <comment>Decima pack</comment>
    <generic-icon name="package-x-generic"/>
    <magic>
      <match type="little32" offset="0" value="0x20304050">
        <!-- The magic is printable. This is the top of the file's size. -->
        <match type="string" offset="14" value="\x00\x00"/>
      </match>
      <match type="little32" offset="0" value="0x21304050"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-psarc">
    <comment>PlayStation archive</comment>
    <generic-icon name="package-x-generic"/>
    <glob pattern="*.psarc"/>
    <glob pattern="*.psarc.66600"/>
    <magic>
      <match type="string" offset="0" value="PSAR\x00\x01"/>
    </magic>
  </mime-type>

  <mime-type type="application/x-glacier-rpkg">
    <comment>HITMAN resource package</comment>
    <generic-icon name="package-x-generic"/>
    <glob pattern="*.rpkg"/>
    <magic>
      <match type="string" offset="0" value="2KPR\x01\x00"/>
      <match type="string" offset="0" value="GKPR">
        <match type="byte" offset="7" value="0"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-wwise-bank">
    <comment>Wwise sound bank</comment>
    <generic-icon name="package-x-generic"/>
    <magic>
      <match type="string" offset="0" value="BKHD">
        <match type="string" offset="6" value="\x00\x00"/>
      </match>
    </magic>
  </mime-type>

  <mime-type type="application/x-nintendo-zstd">
    <comment>Nintendo file (Zstandard-compressed)</comment>
    <sub-class-of type="application/zstd"/>
    <generic-icon name="package-x-generic"/>
    <glob pattern="*.asb.zs"/>
    <glob pattern="*.baatarc.zs"/>
    <glob pattern="*.baev.zs"/>
    <glob pattern="*.bagst.zs"/>
    <glob pattern="*.bars.zs"/>
    <glob pattern="*.belnk.zs"/>
    <glob pattern="*.bfarc.zs"/>
    <glob pattern="*.bfevfl.zs"/>
    <glob pattern="*.bfres.zs"/>
    <glob pattern="*.bgyml.zs"/>
    <glob pattern="*.bkres.zs"/>
    <glob pattern="*.blarc.zs"/>
    <glob pattern="*.bntx.zs"/>
    <glob pattern="*.bphcl.zs"/>
    <glob pattern="*.bphnm.zs"/>
    <glob pattern="*.bphsc.zs"/>
    <glob pattern="*.bphsh.zs"/>
    <glob pattern="*.bslnk.zs"/>
    <glob pattern="*.byml.zs"/>
    <glob pattern="*.genvb.zs"/>
    <glob pattern="*.pack.zs"/>
    <glob pattern="*.rsizetable.zs"/>
    <glob pattern="*.sarc.zs"/>
    <glob pattern="*.ta.zs"/>
  </mime-type>
  <mime-type type="application/x-nintendo-yaz0">
    <comment>Nintendo file (Yaz0-compressed)</comment>
    <generic-icon name="package-x-generic"/>
    <glob pattern="*.szs"/>
    <glob pattern="*.sbactorpack"/>
    <glob pattern="*.sbeventpack"/>
    <glob pattern="*.sbfres"/>
    <glob pattern="*.sbyml"/>
    <glob pattern="*.smubin"/>
    <glob pattern="*.ssarc"/>
    <magic>
      <match type="string" offset="0" value="Yaz0">
        <match type="string" offset="12" value="\x00\x00\x00\x00"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-nintendo-sarc">
    <comment>Nintendo archive</comment>
    <generic-icon name="package-x-generic"/>
    <glob pattern="*.sarc"/>
    <glob pattern="*.bactorpack"/>
    <glob pattern="*.beventpack"/>
    <glob pattern="*.bfarc"/>
    <glob pattern="*.blarc"/>
    <!-- Java and git have this name too, and keep it unless the magic matches. -->
    <glob pattern="*.pack" weight="40"/>
    <magic priority="80">
      <match type="string" offset="0" value="SARC\x14\x00\xFF\xFE"/>
      <match type="string" offset="0" value="SARC\x00\x14\xFE\xFF"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-nintendo-model">
    <comment>Nintendo model</comment>
    <generic-icon name="package-x-generic"/>
    <glob pattern="*.bfres"/>
    <glob pattern="*.bfres.mc"/>
    <magic>
      <match type="string" offset="0" value="MCPK\x01\x01"/>
      <match type="string" offset="0" value="FRES    ">
        <match type="string" offset="12" value="\xFF\xFE"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-nintendo-texture">
    <comment>Nintendo texture</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.bntx"/>
    <glob pattern="*.txtg"/>
    <magic>
      <match type="string" offset="0" value="BNTX\x00\x00\x00\x00"/>
      <match type="string" offset="0" value="\x50\x00\x11\x00">
        <match type="string" offset="4" value="6PK0"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-nintendo-sound">
    <comment>Nintendo sound</comment>
    <generic-icon name="audio-x-generic"/>
    <glob pattern="*.bars"/>
    <glob pattern="*.bwav"/>
    <magic>
      <match type="string" offset="0" value="BWAV\xFF\xFE"/>
      <match type="string" offset="0" value="BARS">
        <match type="string" offset="8" value="\xFF\xFE"/>
        <match type="string" offset="8" value="\xFE\xFF"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-nintendo-document">
    <comment>Nintendo game data</comment>
    <generic-icon name="text-x-generic"/>
    <glob pattern="*.aamp"/>
    <glob pattern="*.ainb"/>
    <glob pattern="*.bfevfl"/>
    <glob pattern="*.bgyml"/>
    <glob pattern="*.bphsh"/>
    <glob pattern="*.byml"/>
    <glob pattern="*.msbt"/>
    <magic>
      <match type="string" offset="0" value="AAMP\x02\x00\x00\x00"/>
      <match type="string" offset="0" value="BFEVFL\x00\x00"/>
      <match type="string" offset="0" value="MsgStdBn\xFF\xFE"/>
      <match type="string" offset="0" value="MsgStdBn\xFE\xFF"/>
      <match type="string" offset="0" value="Phive\x00"/>
    </magic>
  </mime-type>
</mime-info>
